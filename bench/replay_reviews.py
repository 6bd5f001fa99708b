#!/usr/bin/env python3
"""Replays a reviewer's recorded answers through `tracevic batch --reviewer`, and prints the results.

ANSWERS has a JSON line {"id", "commit", "confidence", "reason"} for each case. Score the results with `tracevic eval`.
A case with no answer, or with one that names no ancestor of its fix, fails and so counts as a miss. Note that `eval`
shows the reviewer in its `selected` figures; the others are of the ranking, which a reviewer does not change.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Any other option goes to `tracevic batch`.")
    parser.add_argument("cases", type=Path, help="JSON lines, each with the full id of its fix")
    parser.add_argument("answers", type=Path)
    parser.add_argument("--repos", required=True)
    parser.add_argument("--program", default="build/tracevic")
    parser.add_argument("--review-below", default="100", help="as for batch, but every case is reviewed by default")
    options, others = parser.parse_known_args()
    answers = {answer["id"]: answer for answer in read_lines(options.answers)}
    with tempfile.TemporaryDirectory() as folder:
        # A reviewer is told the fix and never the case, so cases that share a fix share the first one's answer.
        for case in reversed(read_lines(options.cases)):
            fix = case["fix"][0] if isinstance(case["fix"], list) else case["fix"]
            if case["id"] in answers:
                Path(folder, fix).write_text(json.dumps(answers[case["id"]]))
        command = [options.program, "batch", options.cases, "--repos", options.repos, *others]
        command += ["--reviewer", 'cat "$ANSWERS/$TRACEVIC_FIX"', "--review-below", options.review_below]
        return subprocess.run(command, env={**os.environ, "ANSWERS": folder}).returncode


if __name__ == "__main__":
    sys.exit(main())
