#!/usr/bin/env python3
"""Time tracevic beside git on files of cases (JSON lines), in one run, and print the ratios.

The peer is `git blame -w -M` on the lines that each fix changes. These parts can be chosen:

  first   a first `find`, the same again, and a first `affected`, where neither side has a cache or a commit-graph
  cold    `batch` from an empty cache, against blame with git's changed-path commit-graph
  batch   `batch` after `index`, against the same
  find    one `find` after `index`, against the same
  index   `index`, against `git log -p -U0` over the C files

Nothing is written to the repositories.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

PARTS = ["first", "cold", "batch", "find", "index"]
EXTENSIONS = ("c", "h", "cc", "cpp", "cxx", "hh", "hpp", "go", "java", "js", "jsx", "mjs", "ts", "tsx", "py", "rs")
NO_COMMIT_GRAPH = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.commitGraph", "GIT_CONFIG_VALUE_0": "false"}

Environment = dict[str, str]


@dataclass
class Case:
    repository: Path
    fix: str
    line: str


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float = 0  # The peak resident size of the largest process.
    errors: str = ""


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(work: Callable[[], object]) -> Cost:
    start, cpu = time.perf_counter(), cpu_of_children()
    work()
    return Cost(time.perf_counter() - start, cpu_of_children() - cpu)


def run(command: list[str], extra: Environment) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=os.environ | extra
    ) as process:
        assert process.stderr is not None
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        print(f"  {' '.join(command)} failed: {errors.strip()[:200]}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, errors)


def git(repository: Path, extra: Environment, *arguments: str) -> bytes:
    command = ["git", "-C", str(repository), "-c", "core.quotePath=false", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | extra).stdout


def blame(case: Case, extra: Environment) -> None:
    """Blames what the fix deletes, or the line above what it inserts."""
    ask = partial(git, case.repository, extra)
    sources = (f"*.{extension}" for extension in EXTENSIONS)
    patch = ask("diff-tree", "-p", "-U0", "--diff-filter=M", f"{case.fix}^", case.fix, "--", *sources)
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        header, *hunks = section.split(b"\n@@ -")
        ranges = []
        for hunk in hunks:
            first, _, count = hunk.split(b" ", 1)[0].partition(b",")
            ranges.append(f"-L{int(first) or 1},+{int(count or 1) or 1}")
        if ranges:
            path = os.fsdecode(header.rpartition(b"+++ b/")[2].rstrip(b"\t"))
            ask("blame", "-w", "-M", "--porcelain", *ranges, f"{case.fix}^", "--", path)


def with_commit_graph(repository: Path, folder: Path) -> Environment:
    """The variables with which git finds a commit-graph for the repository. It is written in `folder`, once."""
    objects = git(repository, {}, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    extra = {"GIT_OBJECT_DIRECTORY": str(folder), "GIT_ALTERNATE_OBJECT_DIRECTORIES": os.fsdecode(objects).strip()}
    if not (folder / "info/commit-graph").exists():
        folder.mkdir(parents=True, exist_ok=True)
        git(repository, extra, "commit-graph", "write", "--reachable", "--changed-paths")
    return extra


def spread(cases: list[Case], most: int) -> list[Case]:
    return cases[:: -(-len(cases) // most)]


def report(title: str, pairs: Iterable[tuple[Cost, Cost]]) -> None:
    """Each pair is our cost and git's. With several, the figures are medians."""
    ours, peers = zip(*pairs, strict=True)

    def ratio(measure: Callable[[Cost], float]) -> float:
        return statistics.median(measure(own) / measure(peer) for own, peer in zip(ours, peers, strict=True))

    def milliseconds(costs: Iterable[Cost]) -> str:
        return f"{1000 * statistics.median(cost.seconds for cost in costs):.0f} ms"

    slowest = f", slowest {1000 * max(own.seconds for own in ours):.0f} ms" if len(ours) > 1 else ""
    print(
        f"  {title}: ratio {ratio(lambda cost: cost.seconds):.2f} (of CPU time "
        f"{ratio(lambda cost: cost.cpu_seconds):.2f}), {milliseconds(ours)}, git {milliseconds(peers)}{slowest}, "
        f"{max(own.megabytes for own in ours):.0f} MB",
        flush=True,
    )


class Benchmark:
    def __init__(self, arguments: argparse.Namespace, file: Path, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        self.cache = scratch / "cache"
        cases = []
        for line in filter(str.strip, file.read_text().splitlines()):
            case = json.loads(line)
            if isinstance(case["fix"], str) and (not arguments.projects or case["repo"] in arguments.projects):
                cases.append(Case(arguments.repos / case["repo"], case["fix"], line))
        self.cases = spread(cases, arguments.cases_each)
        self.repositories = sorted({case.repository for case in self.cases})

    def tracevic(self, cache: Path | str, *arguments: str, extra: Environment | None = None) -> Cost:
        command = [str(self.arguments.program), *arguments, f"--jobs={self.arguments.jobs}"]
        return run(command, {"TRACEVIC_CACHE_DIR": str(cache)} | (extra or {}))

    def first(self) -> None:
        rows: dict[str, list[tuple[Cost, Cost]]] = {"first find": [], "the same again": [], "first affected": []}
        for case in spread(self.cases, self.arguments.firsts):
            blame(case, NO_COMMIT_GRAPH)  # So that neither side waits for the disk.
            peer = timed(partial(blame, case, NO_COMMIT_GRAPH))
            with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
                for pairs, command, cache in zip(
                    rows.values(), ("find", "find", "affected"), (one, one, other), strict=True
                ):
                    own = self.tracevic(cache, command, case.fix, "-C", str(case.repository), extra=NO_COMMIT_GRAPH)
                    pairs.append((own, peer))
        for title, pairs in rows.items():
            report(f"{title}, {len(pairs)} fixes", pairs)

    def index(self, with_peer: bool) -> None:
        for repository in self.repositories:
            known = set(self.cache.rglob("*.sqlite"))
            own = self.tracevic(self.cache, "index", "-C", str(repository))
            size = sum(file.stat().st_size for file in set(self.cache.rglob("*.sqlite")) - known) / 1e6
            if with_peer and size > 0:
                peer = run(["git", "-C", str(repository), "log", "-p", "-U0", "--", "*.c", "*.h"], {})
                report(f"index of {repository.name}, {size:.1f} MB on disk", [(own, peer)])

    def batch(self, title: str, cache: Path | str, peer: Cost) -> None:
        file = self.scratch / "cases.jsonl"
        file.write_text("".join(case.line + "\n" for case in self.cases))
        own = self.tracevic(cache, "batch", str(file), "--repos", str(self.arguments.repos), "--stats")
        report(title, [(own, peer)])
        stages: dict[str, float] = json.loads(own.errors.splitlines()[-1])["seconds"]
        each = (f"{stage} {1000 * seconds / len(self.cases):.1f}" for stage, seconds in stages.items())
        print("    ms a fix:", ", ".join(each))

    def measure(self, parts: set[str]) -> None:
        if "first" in parts:
            self.first()
        if parts & {"batch", "find", "index"}:
            self.index(with_peer="index" in parts)
        if not parts & {"cold", "batch", "find"}:
            return
        graphs = {path: with_commit_graph(path, self.scratch / "graphs" / path.name) for path in self.repositories}

        def blame_at_best(case: Case) -> None:
            blame(case, graphs[case.repository])

        if parts & {"cold", "batch"}:
            with ThreadPoolExecutor(self.arguments.jobs) as pool:
                peer = timed(lambda: list(pool.map(blame_at_best, self.cases)))
            if "cold" in parts:
                with tempfile.TemporaryDirectory() as empty:
                    self.batch("batch from an empty cache", empty, peer)
            if "batch" in parts:
                self.batch("indexed batch", self.cache, peer)
        if "find" in parts:
            pairs = [
                (
                    self.tracevic(self.cache, "find", case.fix, "-C", str(case.repository)),
                    timed(partial(blame_at_best, case)),
                )
                for case in spread(self.cases, self.arguments.finds)
            ]
            report(f"indexed find, {len(pairs)} fixes", pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--program", type=Path, default=Path(__file__).resolve().parents[1] / "build/tracevic")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=["first", "batch", "find"])
    parser.add_argument("--projects", nargs="+", help="use only the cases of these repositories")
    parser.add_argument("--cases-each", type=int, default=1000, help="the most cases to take from each file")
    parser.add_argument("--firsts", type=int, default=20, help="the most fixes to time from an empty cache")
    parser.add_argument("--finds", type=int, default=100, help="the most fixes to time one by one after `index`")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the indexes and commit-graphs for the next run")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        for file in arguments.cases:
            benchmark = Benchmark(arguments, file, (arguments.keep or Path(temporary)).resolve())
            print(f"{file.stem}: {len(benchmark.cases)} cases in {len(benchmark.repositories)} repositories")
            benchmark.measure(set(arguments.only))


if __name__ == "__main__":
    main()
