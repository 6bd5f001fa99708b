#!/usr/bin/env python3
"""Counts the runs that `tracevic bisect` needs, and those of `git bisect`, with a case's labels as the reproducer.

A revision has the flaw if it descends from a labelled commit and comes before the fix. Git starts, as tracevic does,
with no revision known to be good. Its count is only of the search; tracevic's is given with and without the two runs
that check the command. Prints a JSON line for each case, and then one that sums up.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

REPRODUCER = '! grep -qx "$TRACEVIC_COMMIT" "$0"'


def git(repo: Path, *arguments: str) -> list[str]:
    return subprocess.run(["git", "-C", repo, *arguments], check=True, capture_output=True, text=True).stdout.split()


def flawed_revisions(repo: Path, before: str, labels: list[str]) -> set[str]:
    flawed: set[str] = set()
    for label in labels:
        if later := git(repo, "rev-list", "--ancestry-path", f"{label}..{before}"):
            flawed.update(later, [label])
    return flawed | ({before} & set(labels))


def runs_of_git(repo: Path, bad: str, flawed: set[str]) -> int:
    """`git rev-list --bisect` makes the choice that `git bisect` does."""
    good: list[str] = []
    runs = 0
    while (chosen := git(repo, "rev-list", "--bisect", bad, "--not", *good)[0]) != bad:
        runs += 1
        if chosen in flawed:
            bad = chosen
        else:
            good.append(chosen)
    return runs


def scratch_without_files(folder: Path) -> Path:
    """The labels need no files, so git is told to check none out."""
    if not folder.exists():
        (folder / "tree/.git/info").mkdir(parents=True)
        (folder / "tracevic.lock").touch()
        (folder / "tree/.git/info/sparse-checkout").write_text("/no-file\n")
        git(folder / "tree", "init", "--quiet")
        git(folder / "tree", "config", "core.sparseCheckout", "true")
    return folder


def measure(case: dict[str, Any], options: argparse.Namespace, work: Path) -> dict[str, Any]:
    repo = options.repos / case["repo"]
    parts = case["fix"] if isinstance(case["fix"], list) else [case["fix"]]
    before = git(repo, "rev-parse", parts[0] + "^")[0]
    flawed = flawed_revisions(repo, before, case["inducing"])
    if not flawed:
        return {"id": case["id"], "left_out": "no label is an ancestor of the fix"}
    (work / "flawed").write_text("\n".join(flawed) + "\n")
    scratch = scratch_without_files(work / case["repo"])
    command = [options.program, "bisect", *parts, "-C", repo, "--kind", case.get("kind", "vulnerability")]
    command += ["--format", "json", "--scratch", scratch, "--", "sh", "-c", REPRODUCER, work / "flawed"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 0:
        raise SystemExit(f"{case['id']}: {run.stderr}")
    result = json.loads(run.stdout)
    return {
        "id": case["id"],
        "right": result["bisect"]["confirmed"] and result["selected"][0] in case["inducing"],
        "runs": result["bisect"]["runs"],
        "git_runs": runs_of_git(repo, before, flawed),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="JSON lines with id, repo, fix and inducing")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--program", default="build/tracevic")
    parser.add_argument("--sample", type=int, help="measure only this many cases, drawn by --seed")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text().splitlines() if line.strip()]
    if options.sample:
        cases = random.Random(options.seed).sample(cases, options.sample)
    rows = []
    with tempfile.TemporaryDirectory() as work:
        for case in cases:
            row = measure(case, options, Path(work))
            print(json.dumps(row), flush=True)
            if "runs" in row:
                rows.append(row)
    runs, git_runs = (statistics.mean(row[name] for row in rows) for name in ("runs", "git_runs"))
    summary = {
        "cases": len(rows),
        "right": sum(row["right"] for row in rows),
        "mean_runs": round(runs, 2),
        "mean_git_runs": round(git_runs, 2),
        "share": round(runs / git_runs, 3),
        "share_without_checks": round((runs - 2) / git_runs, 3),
    }
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
