"""Writes generated training cases to FOLDER/planted, a bare repository, and FOLDER/planted.jsonl."""

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path
from random import Random

from .history import Case, make_case
from .planter import UnfitError
from .sources import Source, read_sources
from .store import NAME, write_cases

C_WEIGHT = 2.5  # Against 1 for each of five other languages, this makes a third of the cases C.
MAX_FILES = 500  # To read, of each language.


def make_cases(sources: dict[str, list[Source]], count: int, seed: int) -> Iterator[tuple[str, Case]]:
    weights = [C_WEIGHT if language == "c" else 1 for language in sources]
    for number in range(count):
        name = f"{NAME}-{seed}-{number:05}"
        rng = Random(name)
        yield name, make_case(rng, rng.choices(list(sources.values()), weights)[0])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m training.planted", description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path, help="case files that name the repositories to take code from")
    parser.add_argument("--repos", required=True, type=Path, metavar="CORPUS", help="the folder of those repositories")
    parser.add_argument("--out", required=True, type=Path, metavar="FOLDER")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    if (options.out / NAME).exists():
        parser.error(f"{options.out / NAME} exists already")
    try:
        sources = read_sources(options.cases, options.repos, min(MAX_FILES, 50 + options.count), Random(options.seed))
        if not sources:
            parser.error("the cases' repositories hold no functions that can be used")
        write_cases(options.out, make_cases(sources, options.count, options.seed))
    except (OSError, subprocess.CalledProcessError, UnfitError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
