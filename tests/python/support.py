"""What the tests share. tests/python/run installs the package and sets FRESH_ENVIRONMENT."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
FRESH = Path(os.environ["FRESH_ENVIRONMENT"])
CAUSE = "Store names without their terminator"


def output_of(*command: str | Path, status: int = 0, **options: object) -> str:
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout


def command(*arguments: str | Path, **options: object) -> str:
    """What the installed `tracevic` prints."""
    return output_of(FRESH / "bin/tracevic", *arguments, **options)


def git(repo: Path, *arguments: str | Path) -> str:
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org", "-c", "commit.gpgSign=false"]
    return output_of("git", "-C", repo, *identity, *arguments).strip()


def make_demo(folder: Path) -> Path:
    output_of(ROOT / "scripts/demo-repository", folder)
    return folder


def blocks_of(page: str, language: str) -> list[str]:
    """The examples of a page of the manual."""
    parts = (ROOT / "docs" / page).read_text().split("```")[1::2]
    return [part.removeprefix(language + "\n") for part in parts if part.startswith(language + "\n")]
