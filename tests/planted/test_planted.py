"""Runs the generator of training cases on a small scripted repository, and checks its histories with git."""

import ast
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from training.planted import harmless  # noqa: E402
from training.planted.code import FIXED, FLAWED, SAFE  # noqa: E402
from training.planted.flaws import BIRTHS, DISTANT, LOCAL, real_guard  # noqa: E402
from training.planted.planter import Planter, UnfitError  # noqa: E402
from training.planted.sources import read_sources  # noqa: E402
from training.planted.text import names  # noqa: E402

COUNT = 150
FILES = {
    "src/shelf.c": """#include <stdlib.h>

static int lend_book(struct shelf *shelf, int slot, int days)
{
	struct book *book = find_book(shelf, slot);
	if (!book || days >= shelf->longest)
		return -1;
	book->due = today() + days;
	if (shelf->noisy) {
		ring_bell(shelf, book->title);
		shelf->visits += 1;
	}
	shelf->returned = 0;
	return 0;
}

int discard_book(struct shelf *shelf, struct book *book)
{
	if (book == NULL) {
		return -1;
	}
	shelf->weight = shelf->weight - book->weight;
	free(book);
	return 0;
}
""",
    "src/kettle.py": '''import time


class Kettle:
    def pour(self, cup, amount):
        """Fills a cup."""
        if amount >= cup.room or self.empty:
            raise ValueError("too much")
        cup.level = cup.level + amount
        if self.whistles:
            announce(cup.owner,
                     amount)
        self.boiling = False
        return cup

    def descale(self, tablet):
        packet = unwrap(tablet)
        for minute in range(packet.minutes):
            time.sleep(minute)
        self.scale = packet.residue
        packet.close()
''',
}


def git(repository: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgSign=false"]
    return subprocess.check_output(["git", "-C", repository, *identity, *arguments], text=True)


class PlantedTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)
        home = cls.folder / "home"
        (home / "src").mkdir(parents=True)
        for path, text in FILES.items():
            (home / path).write_text(text)
        git(home, "init", "--quiet")
        git(home, "add", ".")
        git(home, "commit", "--quiet", "--message=Furnish the house")
        case = {"repo": "home", "fix": git(home, "rev-parse", "HEAD").strip()}
        (cls.folder / "cases.jsonl").write_text(f"{json.dumps(case)}\n{json.dumps(case | {'language': 'python'})}\n")
        cls.generate("first", seed=1).check_returncode()
        cls.repository, cls.cases = cls.folder / "first/planted", cls.read("first")

    @classmethod
    def generate(cls, out: str, seed: int) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "training.planted", cls.folder / "cases.jsonl", "--repos", cls.folder]
        command += ["--out", cls.folder / out, f"--count={COUNT}", f"--seed={seed}"]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    @classmethod
    def read(cls, out: str) -> list[dict]:
        return [json.loads(line) for line in (cls.folder / out / "planted.jsonl").read_text().splitlines()]

    def test_a_seed_repeats_and_another_differs(self) -> None:
        self.generate("again", seed=1)
        self.generate("other", seed=2)
        self.assertEqual(self.read("again"), self.cases)
        self.assertFalse({case["fix"] for case in self.read("other")} & {case["fix"] for case in self.cases})

    def test_earlier_output_is_not_overwritten(self) -> None:
        self.assertIn("exists already", self.generate("first", seed=2).stderr)
        self.assertEqual(self.read("first"), self.cases)

    def test_every_shape_is_made(self) -> None:
        self.assertEqual({case["shape"] for case in self.cases}, {*BIRTHS, *LOCAL, *DISTANT})

    def test_the_inducing_commit_is_an_ancestor_in_a_history_without_empty_commits(self) -> None:
        log = [line.split() for line in git(self.repository, "log", "--all", "--format=%H %T %P").splitlines()]
        trees, parents = {row[0]: row[1] for row in log}, {row[0]: row[2:] for row in log}
        self.assertEqual(sum(not each for each in parents.values()), COUNT)
        for case in self.cases:
            history = [case["fix"]]
            while parents[history[-1]]:
                history += parents[history[-1]]
                self.assertNotEqual(trees[history[-1]], trees[history[-2]], case)
            self.assertTrue(3 <= len(history) <= 40, case)
            self.assertIn(case["inducing"][0], history[1:], case)
            self.assertEqual(case["inducing"][0] == history[-1], case["shape"] == "born-in-root", case)

    def test_the_python_code_parses(self) -> None:
        objects = git(self.repository, "rev-list", "--objects", "--all").splitlines()
        blobs = [line.split()[0] for line in objects if line.endswith(".py")]
        self.assertGreater(len(blobs), COUNT)
        command = ["git", "-C", self.repository, "cat-file", "--batch=@@@"]
        for text in subprocess.check_output(command, input="\n".join(blobs), text=True).split("@@@\n"):
            ast.parse(text)

    def test_harmless_edits_neither_remove_nor_restore_a_guard(self) -> None:
        (source,) = read_sources([self.folder / "cases.jsonl"], self.folder, 1, Random(1))["python"]
        planted = 0
        for seed in range(40):
            rng = Random(seed)
            flaw = Planter(rng, *source.cut(rng))
            try:
                real_guard(flaw)
            except UnfitError:
                continue
            planted += 1
            harmless.prepare(flaw)
            for phase in SAFE, FLAWED, FIXED:
                flaw.clock.phase = phase
                for _ in range(5):
                    harmless.edit(flaw)
                    text = flaw.project.print(flaw.project.file_of(flaw.function))
                    self.assertEqual(flaw.project.rename("room") in names(text), phase != FLAWED, text)
        self.assertGreater(planted, 10)


if __name__ == "__main__":
    unittest.main()
