#!/usr/bin/env python3
"""Compares the version ranges of CVE records with those that each case's `affected` tags imply.

usage: bench/version_ranges.py TRACEVIC CASES --repos CORPUS --tags TAGS

Each case's true commit is given as --introduced. TAGS lists, for each repository and in order, the tags that the labels
cover. A run of affected tags there is a range, which ends at the next tag. "Exact" compares the two lists of ranges as
they are. "At labelled versions" first moves each end of ours to the next version that the labels cover, since a label
cannot name a pre-release that its list lacks.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

Range = tuple[str, str]


def version_of(tag: str) -> str:
    return ".".join(re.findall(r"\d+", tag))


def numbers_of(version: str) -> list[int]:
    return [int(number) for number in version.split("-")[0].split(".")]


def implied(tags: list[str], affected: set[str]) -> list[Range]:
    ranges: list[Range] = []
    start = None
    for place, tag in enumerate(tags):
        if tag in affected and start is None:
            start = version_of(tag) if place > 0 else "0"
        elif tag not in affected and start is not None:
            ranges.append((start, version_of(tag)))
            start = None
    return ranges if start is None else [*ranges, (start, "*")]


def at_labelled(version: str, tags: list[str]) -> str:
    if version in ("0", "*"):
        return version
    later = (version_of(tag) for tag in tags if numbers_of(version_of(tag)) >= numbers_of(version))
    return next(later, "*")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracevic")
    parser.add_argument("cases", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--tags", type=Path, required=True)
    arguments = parser.parse_args()
    known = json.loads(arguments.tags.read_text())
    cases = [json.loads(line) for line in arguments.cases.read_text().splitlines()]
    exact = labelled = 0
    for case in cases:
        command = [arguments.tracevic, "affected", case["fix"], "-C", arguments.repos / case["repo"], "--format", "cve"]
        command += [f"--introduced={commit}" for commit in case["inducing"]]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        entries = json.loads(run.stdout)[-1].get("versions", []) if run.returncode == 0 else []
        ours = [
            (entry["version"], entry.get("lessThan") or "after " + entry["lessThanOrEqual"])
            for entry in entries
            if entry["status"] == "affected"
        ]
        tags = known[case["repo"]]
        truth = implied(tags, set(case["affected"]))
        is_closed = run.returncode == 0 and not any(end.startswith("after") for _, end in ours)
        exact += is_closed and ours == truth
        labelled += is_closed and [(at_labelled(a, tags), at_labelled(b, tags)) for a, b in ours] == truth
        if ours != truth or not is_closed:
            print(case["id"], "labels:", truth, "ours:", ours if run.returncode == 0 else run.stderr.strip())
    print(f"exact: {exact} of {len(cases)}; at labelled versions: {labelled} of {len(cases)}")


if __name__ == "__main__":
    main()
