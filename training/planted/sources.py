"""Reads real files and commit subjects from the repositories that case files name."""

import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from random import Random

from .code import File, Function, Project
from .languages import GO, LANGUAGES, Language
from .parse import read_functions
from .text import KEYWORDS

REVISIONS = 3  # Of each repository.
SUBJECTS = 300  # From each revision.
MAX_BYTES = 60_000
NOT_SOURCE = re.compile(r"(?i)test|spec|vendor|generated|bench|fuzz|example|mock|i18n|locale|\.pb\.|\.min\.|[^\w./-]")


@dataclass
class Source:
    language: Language
    path: PurePosixPath
    imports: list[str]
    functions: list[Function]
    words: list[str]
    names: set[str]
    subjects: list[str]

    def cut(self, rng: Random) -> tuple[Project, Function]:
        """A new project with one of the file's functions and a few neighbours, and that function."""
        count = min(len(self.functions), rng.randint(2, 4))
        start = rng.randint(0, len(self.functions) - count)
        functions = [
            replace(function, body=[replace(piece) for piece in function.body])
            for function in self.functions[start : start + count]
        ]
        indent = "\t" if self.language is GO else rng.choice(["\t", "  ", "    ", "    "])
        file = File(self.path, self.imports, functions, indent, rng.choice([80, 100, 120]))
        return Project(self.language, [file], self.words, set(self.names)), rng.choice(functions)


def git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "-C", str(repository), *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def read_sources(case_files: list[Path], corpus: Path, files: int, rng: Random) -> dict[str, list[Source]]:
    """Samples up to about `files` files of each language, evenly from its repositories. A case's default is C."""
    fixes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for case_file in case_files:
        for case in map(json.loads, filter(str.strip, case_file.read_text().splitlines())):
            fixes[case.get("language", "c")][case["repo"]].append(case["fix"])
    sources = defaultdict(list)
    for name in sorted(fixes.keys() & LANGUAGES.keys()):
        for repository, commits in sorted(fixes[name].items()):
            for commit in rng.sample(commits, min(REVISIONS, len(commits))):
                share = 1 + files // (len(fixes[name]) * REVISIONS)
                for source in _read_revision(corpus / repository, commit, LANGUAGES[name], share, rng):
                    sources[name].append(source)
    return sources


def _read_revision(repository: Path, commit: str, language: Language, files: int, rng: Random) -> list[Source]:
    log = git(repository, "log", "--no-merges", "--format=%s", f"-{SUBJECTS}", commit).decode(errors="replace")
    subjects = [line for line in log.splitlines() if not re.search(r"(?i)revert|[0-9a-f]{7}", line)]
    paths = git(repository, "ls-tree", "-r", "--name-only", commit).decode(errors="replace").splitlines()
    paths = [path for path in paths if path.endswith(language.suffix) and not NOT_SOURCE.search(path)]
    paths = rng.sample(paths, min(files, len(paths)))
    blobs = git(repository, "cat-file", "--batch", given="".join(f"{commit}:{path}\n" for path in paths).encode())
    sources = []
    for path in paths:
        header, _, blobs = blobs.partition(b"\n")
        if header.endswith(b" missing"):
            continue
        size = int(header.split()[2])
        text, blobs = blobs[: min(size, MAX_BYTES)].decode(errors="replace"), blobs[size + 1 :]
        functions = read_functions(language, text)
        code = " ".join(piece.text for function in functions for piece in function.body)
        words = sorted({word.lower() for word in re.findall(r"[A-Z]?[a-z]{3,}", code)} - KEYWORDS)
        if len(functions) >= 2 and len(words) >= 10:
            imports = re.findall(language.imports, text, re.M)[:6]
            names = set(re.findall(r"\w+", f"{path} {text}"))
            sources.append(Source(language, PurePosixPath(path), imports, functions, words, names, subjects))
    return sources
