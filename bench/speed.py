#!/usr/bin/env python3
"""Time tracevic beside git on a file of cases (JSON lines), in one run, and print the ratios.

The peer of `batch` and `find` is `git blame -w -M` on the lines that each fix changes; that of `index` is
`git log -p -U0` over the C files. For git at its best, first run
`git commit-graph write --reachable --changed-paths` in each repository.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SOURCES = [f"*.{extension}" for extension in ("c", "h", "cc", "cpp", "cxx", "hh", "hpp")]
PARTS = ["cold", "index", "batch", "find"]


@dataclass
class Run:
    seconds: float
    megabytes: float  # The peak resident size of the largest process.
    errors: str
    succeeded: bool


def run(command: list[str], may_fail: bool = False) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 and not may_fail:
        raise SystemExit(f"{' '.join(command)} failed: {errors}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, errors, status == 0)


def blame(repository: Path, fix: str) -> float:
    """The seconds that git takes to blame what the fix deletes, or the line above what it inserts."""
    start = time.perf_counter()
    git = ["git", "-C", str(repository), "-c", "core.quotePath=false"]
    patch = subprocess.check_output([*git, "diff-tree", "-p", "-U0", "--diff-filter=M", f"{fix}^", fix, "--", *SOURCES])
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        header, *hunks = section.split(b"\n@@ -")
        ranges = []
        for hunk in hunks:
            first, _, count = hunk.split(b" ", 1)[0].partition(b",")
            ranges.append(f"-L{int(first) or 1},+{int(count or 1) or 1}")
        if ranges:
            path = os.fsdecode(header.rpartition(b"+++ b/")[2].rstrip(b"\t"))
            subprocess.check_output([*git, "blame", "-w", "-M", "--porcelain", *ranges, f"{fix}^", "--", path])
    return time.perf_counter() - start


class Benchmark:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.program = str(arguments.program)
        self.jobs: int = arguments.jobs
        self.batch_command = [self.program, "batch", str(arguments.cases), "--repos", str(arguments.repos)]
        cases = [json.loads(line) for line in arguments.cases.read_text().splitlines() if line.strip()]
        self.fixes: list[tuple[Path, str]] = [(arguments.repos / case["repo"], case["fix"]) for case in cases]

    def blame_all(self) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(blame, *zip(*self.fixes, strict=True)))
        return time.perf_counter() - start

    def batch(self, title: str, peer: float) -> None:
        ours = run([*self.batch_command, f"--jobs={self.jobs}", "--stats"])
        print(
            f"{title}: {ours.seconds:.2f} s, blame {peer:.2f} s, "
            f"ratio {ours.seconds / peer:.2f}, {ours.megabytes:.0f} MB"
        )
        stages: dict[str, float] = json.loads(ours.errors.splitlines()[-1])["seconds"]
        print(
            "  ms a fix:",
            ", ".join(f"{stage} {1000 * seconds / len(self.fixes):.1f}" for stage, seconds in stages.items()),
        )

    def index(self, cache: Path, with_peer: bool) -> None:
        for repository in sorted({repository for repository, _ in self.fixes}):
            known = set(cache.rglob("*.sqlite"))
            ours = run([self.program, "index", "-C", str(repository), f"--jobs={self.jobs}"])
            if not with_peer:
                continue
            size = sum(file.stat().st_size for file in set(cache.rglob("*.sqlite")) - known) / 1e6
            packs = sum(pack.stat().st_size for pack in repository.glob("**/objects/pack/*.pack")) / 1e6
            peer = run(["git", "-C", str(repository), "log", "-p", "-U0", "--", "*.c", "*.h"], may_fail=True)
            # Unlike tracevic, git log stops at a file that the repository lacks.
            ratio = f"ratio {ours.seconds / peer.seconds:.2f}" if peer.succeeded else "which failed before the end"
            print(
                f"index {repository.name}: {ours.seconds:.1f} s, git log {peer.seconds:.1f} s, {ratio}, "
                f"{size:.1f} MB on disk, packs {packs:.1f} MB, {ours.megabytes:.0f} MB"
            )

    def find(self, most: int) -> None:
        sample = self.fixes[:: -(-len(self.fixes) // most)]
        pairs = [
            (run([self.program, "find", fix, "-C", str(path), f"--jobs={self.jobs}"]), blame(path, fix))
            for path, fix in sample
        ]
        ours = sorted(own.seconds for own, _ in pairs)
        print(
            f"find, {len(pairs)} fixes: median {1000 * statistics.median(ours):.0f} ms, "
            f"blame {1000 * statistics.median(peer for _, peer in pairs):.0f} ms, "
            f"median ratio {statistics.median(own.seconds / peer for own, peer in pairs):.2f}, "
            f"99th percentile {1000 * ours[len(ours) * 99 // 100]:.0f} ms, "
            f"{max(own.megabytes for own, _ in pairs):.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--program", type=Path, default=Path(__file__).resolve().parents[1] / "build/tracevic")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="cold is `batch` with no index")
    parser.add_argument("--finds", type=int, default=200, help="the most fixes to time one by one")
    parser.add_argument("--cache", type=Path, help="indexes to use in place of new ones; not for cold or index")
    arguments = parser.parse_args()
    if arguments.cache and {"cold", "index"} & set(arguments.only):
        parser.error("--cache goes with --only batch find")

    benchmark = Benchmark(arguments)
    with tempfile.TemporaryDirectory() as empty:
        cache = arguments.cache or Path(empty)
        os.environ["TRACEVIC_CACHE_DIR"] = str(cache)
        peer = benchmark.blame_all() if {"cold", "batch"} & set(arguments.only) else 0
        if "cold" in arguments.only:
            benchmark.batch("batch, no index", peer)
        if arguments.only != ["cold"]:
            benchmark.index(cache, with_peer="index" in arguments.only)
        if "batch" in arguments.only:
            benchmark.batch("batch, indexed", peer)
        if "find" in arguments.only:
            benchmark.find(arguments.finds)


if __name__ == "__main__":
    main()
