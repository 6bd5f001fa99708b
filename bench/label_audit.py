#!/usr/bin/env python3
"""Where the affected tags of a result file and of the labels differ, count which side the code at the tag is on.

This shares no logic with tracevic. It takes each hunk of the fix with one line of context, without white space or
braces, and looks for it verbatim at the tag. It prints only counts, so it can be run on a test set.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

SOURCE = re.compile(r"\.(c|h|cpp|re|y|l)$")


class Hunk(NamedTuple):
    path: str
    old: str
    new: str


def git(repository: Path, *arguments: str) -> str:
    """Empty if git fails, as for a file that a tag lacks."""
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False).stdout.decode(
        "latin-1"
    )


def squeezed(text: str) -> str:
    return re.sub(r"[\s{}]", "", text)


def hunks_of(repository: Path, fix: str) -> list[Hunk]:
    """Those that tell the two revisions apart."""
    hunks = []
    for path in git(repository, "diff", "--name-only", f"{fix}^", fix).split("\n"):
        if not SOURCE.search(path) or "test" in path:
            continue
        before, after = (squeezed(git(repository, "show", f"{commit}:{path}")) for commit in (f"{fix}^", fix))
        for text in git(repository, "diff", "-U1", f"{fix}^", fix, "--", path).split("\n@@")[1:]:
            lines = text.split("\n")[1:]
            old, new = (squeezed("".join(line[1:] for line in lines if line[:1] in (" ", sign))) for sign in "-+")
            if old not in after and new not in before:
                hunks.append(Hunk(path, old, new))
    return hunks


def side_of(repository: Path, hunks: list[Hunk], tag: str, is_listed: bool) -> str:
    files = {path: squeezed(git(repository, "show", f"{tag}:{path}")) for path in {hunk.path for hunk in hunks}}
    unfixed = any(hunk.old in files[hunk.path] for hunk in hunks)
    fixed = any(hunk.new in files[hunk.path] for hunk in hunks)
    return "unclear" if unfixed == fixed else "result" if unfixed == is_listed else "label"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("results", type=Path, help="from `tracevic batch --affected`")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--tags", type=Path, required=True, help="JSON: the tags that the labels cover, by repository")
    args = parser.parse_args()
    known = json.loads(args.tags.read_text())
    tags: Counter[str] = Counter()
    cases: Counter[str] = Counter()
    files = (map(json.loads, path.read_bytes().splitlines()) for path in (args.cases, args.results))
    for case, result in zip(*files, strict=True):
        if "affected" not in case:
            continue
        repository = args.repos / case["repo"]
        listed = set(result.get("affected", [])) & set(known[case["repo"]])
        hunks = hunks_of(repository, case["fix"])
        sides = Counter(side_of(repository, hunks, tag, tag in listed) for tag in listed ^ set(case["affected"]))
        tags += sides
        cases[" and ".join(sorted(sides.keys() - {"unclear"})) or ("unclear" if sides else "no difference")] += 1
    print(json.dumps({"tags": tags, "cases": cases}))


if __name__ == "__main__":
    main()
