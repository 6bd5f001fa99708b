#!/usr/bin/env python3
"""Write a bare repository with the size and shape of the Linux kernel's history, and cases for it.

Subsystems fork from a release, merge series of patches, sometimes merge the main line back, and are merged in turn.
Tree-wide commits on the main line edit files that subsystems have in hand, so some merges join two edits of a file.
A few files are changed far more often than the rest. Files are about 2 kB, a sixth of the kernel's mean.
"""

import argparse
import bisect
import json
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

COMMITS_PER_FILE = 1_400_000 / 90_000
COMMITS_PER_RELEASE = 14_000
FILES_PER_SUBSYSTEM = 150
FILES_PER_FOLDER = 18
FUNCTIONS_PER_FILE = 6
CASES = 200


@dataclass
class File:
    path: str
    body: list[str]
    # The marks of the tree-wide commits that changed its first line.
    stamps: list[int] = field(default_factory=lambda: [0])

    def text(self, main_line: int) -> str:
        """Its content on a branch that has seen the main line up to this mark."""
        stamp = self.stamps[bisect.bisect_right(self.stamps, main_line) - 1]
        return f"#include <api_{stamp}.h>\n" + "".join(self.body)


class Writer:
    def __init__(self, stream: IO[bytes], commits: int) -> None:
        self.stream = stream
        self.random = random.Random(1)
        self.marks = 0
        self.commits = 0
        self.total = commits
        self.subsystems: list[list[File]] = [
            [] for _ in range(int(commits / COMMITS_PER_FILE / FILES_PER_SUBSYSTEM) + 1)
        ]
        self.merged_at = [0] * len(self.subsystems)
        self.on_main: list[tuple[int, str, int]] = []  # Commit, path and blob of each change since the last release.
        self.main = self.release = self.commit("main", "Start", [], {})

    def emit(self, text: str) -> None:
        self.stream.write(text.encode())

    def blob(self, text: str) -> int:
        self.marks += 1
        self.emit(f"blob\nmark :{self.marks}\ndata {len(text)}\n{text}\n")
        return self.marks

    def commit(self, branch: str, message: str, parents: list[int], blobs: dict[str, int]) -> int:
        self.marks += 1
        self.commits += 1
        links = "".join(f"{'merge' if number else 'from'} :{parent}\n" for number, parent in enumerate(parents))
        changes = "".join(f"M 100644 :{blob} {path}\n" for path, blob in blobs.items())
        self.emit(
            f"commit refs/heads/{branch}\nmark :{self.marks}\n"
            f"committer Example <example@example.org> {1_100_000_000 + 450 * self.commits} +0000\n"
            f"data {len(message)}\n{message}\n{links}{changes}\n"
        )
        return self.marks

    def commit_on_main(self, message: str, others: list[int], blobs: dict[str, int]) -> None:
        self.main = self.commit("main", message, [self.main, *others], blobs)
        self.on_main += [(self.main, path, blob) for path, blob in blobs.items()]

    def statement(self) -> str:
        bits = self.random.getrandbits(32)
        return f"\tdev->field_{bits & 63} = helper_{bits >> 6 & 1023}(dev, {bits >> 16});\n"

    def touch(self, number: int) -> File:
        """Adds a file to a subsystem, or edits one."""
        files = self.subsystems[number]
        if len(files) < FILES_PER_SUBSYSTEM * (0.2 + 0.8 * self.commits / self.total):
            body = []
            for function in range(FUNCTIONS_PER_FILE):
                body.append(f"int step_{number}_{len(files)}_{function}(struct device *dev)\n{{\n")
                body += [self.statement() for _ in range(6)] + ["\treturn 0;\n}\n\n"]
            folder = f"area{number % 24}/system{number}/part{len(files) // FILES_PER_FOLDER}"
            files.append(File(f"{folder}/file{len(files)}.c", body))
            return files[-1]
        file = files[int(len(files) * self.random.random() ** 4)]
        file.body[8 * self.random.randrange(FUNCTIONS_PER_FILE) + self.random.randint(1, 6)] = self.statement()
        return file

    def merge_subsystem(self) -> None:
        number = int(len(self.subsystems) * self.random.random() ** 1.5)
        head = seen = max(self.release, self.merged_at[number])
        touched: dict[str, File] = {}
        for _ in range(self.random.randint(1, 11)):
            tip = head
            blobs: dict[str, int] = {}
            for _ in range(self.random.randint(1, 27)):
                files = {
                    file.path: file for file in (self.touch(number) for _ in range(self.random.choice([1, 1, 1, 2, 5])))
                }
                changed = {path: self.blob(file.text(seen)) for path, file in files.items()}
                tip = self.commit("work", f"system{number}: change {self.commits}", [tip], changed)
                blobs |= changed
                touched |= files
            head = self.commit("work", "Merge a series", [head, tip], blobs)
            if seen != self.main and self.random.random() < 0.01:
                news = {path: blob for commit, path, blob in self.on_main if commit > seen}
                seen = self.main
                news |= {path: self.blob(file.text(seen)) for path, file in touched.items()}
                head = self.commit("work", "Merge the main line", [head, seen], news)
        self.commit_on_main(
            "Merge a subsystem", [head], {path: self.blob(file.text(self.main)) for path, file in touched.items()}
        )
        self.merged_at[number] = self.main

    def change_tree_wide(self) -> None:
        chosen = [self.random.choice(files) for files in self.random.choices(self.subsystems, k=40) if files]
        files = {file.path: file for file in chosen}
        mark = self.marks + len(files) + 1
        for file in files.values():
            file.stamps.append(mark)
        self.commit_on_main(
            "treewide: change the interface", [], {path: self.blob(file.text(mark)) for path, file in files.items()}
        )

    def write(self) -> None:
        releases = 0
        while self.commits < self.total:
            self.merge_subsystem()
            if self.random.random() < 0.3:
                self.change_tree_wide()
            if self.commits // COMMITS_PER_RELEASE > releases:
                releases += 1
                self.release = self.main
                self.on_main.clear()
                self.emit(f"reset refs/tags/v1.{releases}\nfrom :{self.main}\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path, help="a folder to create; the cases go to REPOSITORY.jsonl")
    parser.add_argument("--commits", type=int, default=1_400_000)
    arguments = parser.parse_args()

    arguments.repository.mkdir(parents=True)
    git = ["git", "-C", str(arguments.repository)]
    subprocess.run([*git, "init", "--quiet", "--bare", "--initial-branch=main"], check=True)
    with subprocess.Popen(
        [*git, "-c", "pack.compression=1", "fast-import", "--quiet", "--force"], stdin=subprocess.PIPE
    ) as importer:
        assert importer.stdin is not None
        Writer(importer.stdin, arguments.commits).write()
    if importer.returncode != 0:
        raise SystemExit("git fast-import failed")

    listing = [*git, "rev-list", "--no-merges", f"--max-count={CASES * 100}", "main"]
    recent = subprocess.run(listing, check=True, capture_output=True, text=True).stdout.split()
    cases = ({"id": fix[:12], "repo": arguments.repository.name, "fix": fix} for fix in recent[::100])
    Path(f"{arguments.repository}.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
