"""Writes cases as the branches of one bare repository, and the case file that labels them."""

import json
from collections.abc import Iterable
from pathlib import Path

from .history import Case, Commit
from .sources import git

NAME = "planted"


def write_cases(folder: Path, cases: Iterable[tuple[str, Case]]) -> None:
    """Makes FOLDER/planted and FOLDER/planted.jsonl from cases and their ids."""
    stream: list[bytes] = []
    labels = []
    first = 1  # The mark of a case's root commit.
    for name, case in cases:
        older: dict[str, str] = {}
        for mark, commit in enumerate(case.commits, first):
            stream.append(_commit(name, mark, commit, older))
            older = commit.tree
        stream.append(f"get-mark :{first + len(case.commits) - 1}\nget-mark :{first + case.inducing}\n".encode())
        first += len(case.commits)
        labels.append((name, case.labels))
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet", "--bare", "--object-format=sha1", f"--initial-branch={labels[0][0]}", NAME)
    ids = git(folder / NAME, "fast-import", "--quiet", given=b"".join(stream)).decode().split()
    git(folder / NAME, "pack-refs", "--all")
    with (folder / f"{NAME}.jsonl").open("w") as out:
        for (name, rest), fix, inducing in zip(labels, ids[::2], ids[1::2], strict=True):
            print(json.dumps({"id": name, "repo": NAME, "fix": fix, "inducing": [inducing], **rest}), file=out)


def _commit(branch: str, mark: int, commit: Commit, older: dict[str, str]) -> bytes:
    """One commit in the language of `git fast-import`."""
    person = f"{commit.author} <{commit.author.split()[0].lower()}@example.org> {commit.time} +0000"
    parts = [f"commit refs/heads/{branch}\nmark :{mark}\ncommitter {person}\n", _data(commit.message + "\n")]
    parts += [f"D {path}\n" for path in older if path not in commit.tree]
    parts += [f"M 100644 inline {path}\n{_data(text)}" for path, text in commit.tree.items() if older.get(path) != text]
    return "".join([*parts, "\n"]).encode()


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"
