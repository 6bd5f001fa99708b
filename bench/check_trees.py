#!/usr/bin/env python3
"""Checks exported release trees for the flaws of labelled cases, with tracevic and with Google's Vanir.

usage: bench/check_trees.py TRACEVIC CASES REPO TAG... --repos CORPUS [--vanir PYTHON] [--count N]

A tree is vulnerable to a case if its tag is in the case's `affected`. A case with an `unaffected` list is scored only
at the tags of its two lists; for other cases, give tags that the labels cover. Vanir reports only findings, so no
finding counts as sound. Times are CPU seconds, user and system, of all descendant processes. Needs Linux, and for
Vanir 1.1.0 glibc 2.38 or later.
"""

import argparse
import contextlib
import ctypes
import json
import os
import random
import resource
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

Pair = tuple[str, str]  # A case's id and a tag.
PR_SET_CHILD_SUBREAPER = 36

# Vanir's detector command asks osv.dev about each finding, so this calls its scanner and default filters directly.
VANIR_SCAN = """
import sys
from vanir import vulnerability_manager
from vanir.scanners import offline_directory_scanner, scanner_base
known = vulnerability_manager.generate_from_file(sys.argv[1])
found, stats, known = offline_directory_scanner.OfflineDirectoryScanner(sys.argv[2]).scan(override_vuln_manager=known)
assert not stats.errors, stats.errors
found = scanner_base.PackageVersionSpecificSignatureFilter([]).filter(scanner_base.ShortFunctionFilter().filter(found))
print(*{known.sign_id_to_osv_id(signature.signature_id) for signature in found})
"""
# Vanir fetches each fix with git. This keeps git off the network and lets the fetch be partial, as from a forge.
VANIR_GIT = '[protocol]\nallow=never\n[protocol "file"]\nallow=always\n[uploadpack]\nallowFilter\nallowAnySHA1InWant\n'

seconds: dict[str, float] = {}


def timed(stage: str, *command: str | Path, env: dict[str, str] | None = None) -> str:
    """Runs a command, adds its CPU time to the stage's, and returns its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=env, check=False)
    if run.returncode not in (0, 3):
        raise SystemExit(f"{stage}: exit status {run.returncode}")
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds[stage] = seconds.get(stage, 0) + after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime
    return run.stdout


def vanir_signatures(python: str, repo: Path, fixes: dict[str, str], work: Path) -> Path:
    records = []
    for name, fix in fixes.items():
        span = {"type": "GIT", "repo": repo.as_uri(), "events": [{"introduced": "0"}, {"fixed": fix}]}
        records.append({"id": name, "modified": "2000-01-01T00:00:00Z", "affected": [{"ranges": [span]}]})
    source, signed, config = work / "osv.json", work / "signatures.json", work / "gitconfig"
    source.write_text(json.dumps(records))
    config.write_text(VANIR_GIT)
    # With -m, each of Vanir's many short-lived workers would import the whole command again.
    main = "from absl import app; from vanir import sign_generator_runner as runner; app.run(runner.main)"
    flags = [f"--vulnerability_file_name={source}", f"--signature_file_name={signed}"]
    timed("vanir signatures", python, "-c", main, *flags, env={**os.environ, "GIT_CONFIG_GLOBAL": str(config)})
    unsigned = [record["id"] for record in json.loads(signed.read_text()) if "signature_type" not in str(record)]
    print("vanir has no signature for:", unsigned)
    return signed


def report(tool: str, statuses: dict[Pair, str], truth: dict[Pair, bool]) -> None:
    counts = Counter({"right": 0, "cleared": 0, "flagged": 0, "unknown": 0})
    for pair, is_vulnerable in truth.items():
        status = statuses[pair]
        if status != "unknown" and (status == "vulnerable") == is_vulnerable:
            counts["right"] += 1
            continue
        outcome = "unknown" if status == "unknown" else "cleared" if is_vulnerable else "flagged"
        counts[outcome] += 1
        print(f"  {tool} {outcome}:", *pair, f"is {'vulnerable' if is_vulnerable else 'sound'}, said {status}")
    print(f"{tool}: {counts['right'] / len(truth):.3f} right;", dict(counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracevic")
    parser.add_argument("cases", type=Path)
    parser.add_argument("repo")
    parser.add_argument("tags", nargs="+")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--vanir", help="a Python that has Vanir installed")
    parser.add_argument("--count", type=int, default=30, help="how many cases to draw")
    arguments = parser.parse_args()
    # Vanir's workers belong to a fork server that outlives it. Their time is counted only if we adopt that server.
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise SystemExit("cannot adopt orphaned processes")
    repo = (arguments.repos / arguments.repo).resolve()
    cases = [
        case for case in map(json.loads, arguments.cases.read_text().splitlines()) if case["repo"] == arguments.repo
    ]
    cases = random.Random(1).sample(cases, min(arguments.count, len(cases)))
    fixes = {case["id"]: case["fix"] for case in cases}
    truth = {
        (case["id"], tag): tag in case["affected"]
        for case in cases
        for tag in arguments.tags
        if tag in case["affected"] or tag in case.get("unaffected", [tag])
    }
    print(f"{len(cases)} cases, {len(truth)} pairs, {sum(truth.values())} vulnerable")
    statuses: dict[str, dict[Pair, str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        drawn = work / "cases.jsonl"
        drawn.write_text(
            "".join(json.dumps({key: case[key] for key in ("id", "repo", "fix")}) + "\n" for case in cases)
        )
        signed = vanir_signatures(arguments.vanir, repo, fixes, work) if arguments.vanir else None
        for tag in arguments.tags:
            tree = Path(tempfile.mkdtemp(dir=work))
            archive = subprocess.check_output(["git", "-C", repo, "archive", tag])
            subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
            batch: list[str | Path] = ["batch", drawn, "--repos", arguments.repos, "--tree", tree, "--method", "b-szz"]
            for result in map(json.loads, timed("tracevic", arguments.tracevic, *batch).splitlines()):
                statuses.setdefault("tracevic", {})[result["id"], tag] = result["tree"]["status"]
            if signed:
                found = timed("vanir scans", arguments.vanir, "-c", VANIR_SCAN, signed, tree).split()
                for name in fixes:
                    statuses.setdefault("vanir", {})[name, tag] = "vulnerable" if name in found else "nothing"
    for tool, said in statuses.items():
        report(tool, said, truth)
    print("CPU seconds:", ", ".join(f"{stage} {spent:.1f}" for stage, spent in seconds.items()))
    if arguments.vanir:
        total = seconds["vanir signatures"] + seconds["vanir scans"]
        print(f"vanir in all: {total:.1f}, {total / seconds['tracevic']:.1f} times tracevic")


if __name__ == "__main__":
    main()
