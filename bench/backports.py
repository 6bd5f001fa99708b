#!/usr/bin/env python3
"""Measure affected releases on a project whose messages name its backports, and with those names hidden.

Two commits are one change if a marker joins them, or if they share an author and a subject and no tag. A release is
affected if it has any commit of the inducing change and none of the fix. Changes that were reverted are left out.
The same trees are then judged in three histories:

  recorded  the project's own
  blind     no message or author, as after an import from a system with no cherry-pick
  merged    blind, and each backport is merged into the next newer line, as where fixes land on the oldest branch
"""

import argparse
import json
import os
import random
import re
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

MARKER = re.compile(r"(?:cherry picked from commit|master commit:|\[ upstream commit) +([0-9a-f]{40})", re.IGNORECASE)
REVERT = re.compile(r"reverts commit ([0-9a-f]{40})")


@dataclass
class Commit:
    tree: str
    parents: list[str]
    author: str
    author_time: str
    time: str
    subject: str
    body: str
    tags: int = 0  # A bit for each tag that has it.


def run(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout.decode("latin-1")


class Project:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.commits: dict[str, Commit] = {}  # Children first.
        fields = "%x00".join(["%H", "%T", "%P", "%an", "%at", "%ct", "%s", "%b"])
        log = self.git("log", "--tags", "HEAD", "--topo-order", "-z", f"--format={fields}").split("\0")
        for name, tree, parents, *rest in zip(*[iter(log)] * 8, strict=False):
            author, author_time, time, subject, body = rest
            self.commits[name] = Commit(tree, parents.split(), author, author_time, time, subject, body)
        names = self.git("tag").split()
        peeled = self.git("cat-file", "--batch-check=%(objectname)", text="".join(f"{n}^{{}}\n" for n in names))
        self.tags = {name: tip for name, tip in zip(names, peeled.split(), strict=True) if tip in self.commits}
        for bit, tip in enumerate(self.tags.values()):
            self.commits[tip].tags |= 1 << bit
        for commit in self.commits.values():
            for parent in commit.parents:
                self.commits[parent].tags |= commit.tags
        self.changes = self.find_changes()

    def git(self, *arguments: str, text: str = "") -> str:
        return run("git", "-C", self.path, *arguments, text=text)

    def find_changes(self) -> dict[str, list[str]]:
        """For each commit, all the commits of its change. Those of reverted or repeated changes are missing."""
        changes = {name: [name] for name in self.commits}
        first: dict[tuple[str, str], str] = {}
        reverted = set()
        for name, commit in self.commits.items():
            reverted.update(REVERT.findall(commit.body))
            twin = first.setdefault((commit.author, commit.subject), name)
            for other in [twin, *MARKER.findall(commit.body)]:
                if other in changes and changes[other] is not changes[name]:
                    joined = changes[other] + changes[name]
                    changes.update(dict.fromkeys(joined, joined))

        def is_plain(change: list[str]) -> bool:
            apart = sum(self.commits[name].tags for name in change) == self.tags_with(change)
            return apart and reverted.isdisjoint(change)

        return {name: change for name, change in changes.items() if is_plain(change)}

    def tags_with(self, names: list[str]) -> int:
        tags = 0
        for name in names:
            tags |= self.commits[name].tags
        return tags

    def between(self, inducing: list[str], fix: list[str]) -> set[str]:
        tags = self.tags_with(inducing) & ~self.tags_with(fix)
        return {name for bit, name in enumerate(self.tags) if tags >> bit & 1}

    def upward_merges(self) -> dict[str, str]:
        """For each commit, the same change on the next older line, if that line forked before the commit."""
        main_line = {name: age for age, name in enumerate(self.git("rev-list", "HEAD", "--topo-order").split())}
        fork_age: dict[str, int] = {}
        for name, commit in reversed(self.commits.items()):
            fork_age[name] = main_line.get(name, min((fork_age[parent] for parent in commit.parents), default=0))
        merges = {}
        for name, change in self.changes.items():
            for newer, older in pairwise(sorted(change, key=fork_age.__getitem__) if name == change[0] else []):
                if fork_age[newer] < fork_age[older] and older not in main_line:
                    merges[newer] = older
        return merges

    def write_blind(self, path: Path, merges: dict[str, str]) -> dict[str, str]:
        """Writes the same trees and tags with no messages or authors, and returns each commit's new id."""
        run("git", "init", "--quiet", "--bare", path)
        objects = self.git("rev-parse", "--path-format=absolute", "--git-path", "objects")
        (path / "objects/info/alternates").write_text(objects)
        marks: dict[str, int] = {}
        stream = []
        waiting = list(self.commits)
        while waiting:
            name = waiting.pop()
            commit = self.commits[name]
            parents = commit.parents + ([merges[name]] if name in merges else [])
            if missing := [parent for parent in parents if parent not in marks]:
                waiting += [name, *missing]
            elif name not in marks:
                mark = marks[name] = len(marks) + 1
                links = "".join(f"{'merge' if i else 'from'} :{marks[parent]}\n" for i, parent in enumerate(parents))
                stream.append(
                    f"reset refs/import\ncommit refs/import\nmark :{mark}\n"
                    f"committer {mark} <{mark}@example.org> {commit.time} +0000\n"
                    f'data {len(str(mark))}\n{mark}\n{links}M 040000 {commit.tree} ""\n\n'
                )
        stream += [f"reset refs/tags/{name}\nfrom :{marks[tip]}\n" for name, tip in self.tags.items()]
        run("git", "-C", path, "fast-import", "--quiet", f"--export-marks={path / 'marks'}", text="".join(stream))
        ids = dict(line.split() for line in (path / "marks").read_text().splitlines())
        return {name: ids[f":{mark}"] for name, mark in marks.items()}


def batch(tracevic: Path, stem: Path, cases: list[dict[str, Any]], *options: str) -> list[dict[str, Any]]:
    """Runs cases whose repositories are beside `stem`, and leaves them and their results there."""
    stem.with_suffix(".jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    results = run(tracevic, "batch", stem.with_suffix(".jsonl"), "--repos", stem.parent, *options)
    stem.with_suffix(".results").write_text(results, encoding="latin-1")
    return [json.loads(line) for line in results.split("\n") if line]


def report(label: str, answers: list[set[str]], truth: list[set[str]]) -> None:
    pairs = list(zip(answers, truth, strict=True))
    exact = sum(answer == true for answer, true in pairs) / len(pairs)
    f1 = 2 * sum(len(answer & true) for answer, true in pairs) / sum(map(len, answers + truth))
    print(f"{label:<10} {len(pairs)} cases  exact {exact:.3f}  tag F1 {f1:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("folder", type=Path, help="where histories, cases and results go; histories are reused")
    parser.add_argument("--tracevic", type=Path, default=Path("build/tracevic"))
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["TRACEVIC_CACHE_DIR"] = str(folder / "cache")
    project = Project(args.repository.resolve())
    if not (folder / "recorded").exists():
        (folder / "recorded").symlink_to(project.path)
    run(args.tracevic, "index", "-C", project.path)

    chance = random.Random(args.seed)
    to_sources = set(project.git("rev-list", "--tags", "--no-merges", "--", "*.c").split())
    fixes = sorted(name for name in to_sources if len(project.changes.get(name, [])) > 1)
    fixes = chance.sample(fixes, min(len(fixes), 2 * args.cases))
    ranked = batch(args.tracevic, folder / "ranked", [{"id": fix, "repo": "recorded", "fix": fix} for fix in fixes])
    pairs = [(case["fix"], case["selected"][0]) for case in ranked if case["selected"]]
    pairs = [(fix, inducing) for fix, inducing in pairs if inducing in project.changes][: args.cases]
    truth = [project.between(project.changes[inducing], project.changes[fix]) for fix, inducing in pairs]
    (folder / "truth.json").write_text(json.dumps([sorted(tags) for tags in truth]))
    report("ancestry", [project.between([inducing], [fix]) for fix, inducing in pairs], truth)

    ids = {"recorded": {name: name for name in project.commits}}
    for shape, added in {"blind": {}, "merged": project.upward_merges()}.items():
        ids[shape] = project.write_blind(folder / shape, added)
    for shape, new in ids.items():
        run(args.tracevic, "index", "-C", folder / shape)
        cases = [{"id": fix, "repo": shape, "fix": new[fix], "introduced": [new[cause]]} for fix, cause in pairs]
        results = batch(args.tracevic, folder / shape, cases, "--affected", "--method", "b-szz")
        report(shape, [set(result["affected"]) for result in results], truth)


if __name__ == "__main__":
    main()
