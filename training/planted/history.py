"""Builds one case: chooses a flaw, puts harmless commits around it, and adds authors, dates and messages."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from . import harmless
from .code import FIXED, FLAWED
from .flaws import BIRTHS, DISTANT, LOCAL, make_born
from .languages import fill
from .planter import Planter, UnfitError
from .sources import Source

MINUTE, HOUR, DAY, YEAR = 60, 3600, 86_400, 365 * 86_400
LATEST = 55 * YEAR  # After 1970.
TRIES = 60  # Functions to try for one shape, before another shape is drawn.
BORN_LATER = 0.3  # Of the flaws that the root commit does not hold, the share that arrive with new code.
PADDED = 0.4  # A flaw is smaller than most edits, so this share of inducing commits get one edit more.
AUTHORS = ("Ada Okafor", "Bo Lindgren", "Chen Wei", "Dara Novak", "Eli Haddad", "Farah Iyer", "Gus Moreau")
PLAIN = ["Clean up", "Refactor the code", "Small improvements", "Address review comments", "Tidy up", "Simplify"]
PLAIN += ["Add support for $0", "Rework $0 handling", "Update $1", "Speed up $1", "Fix a warning", "Fix $0"]
TERSE = ("wip", "update", "cleanup", "changes", "refactor", "misc", "tweak", "more")
FIX_MESSAGES = ["fix", "update", "Address review comments", "Fix a bug", "Fix a crash", "Fix a security issue"]
FIX_MESSAGES += ["Harden against bad input", "Fix the handling of $0", "Take care with $0", "Fix $1", "$1: fix $0"]
FIX_MESSAGES += ["Fix a failure in $1\n\nIn some cases $0 was not handled correctly."]


@dataclass
class Commit:
    tree: dict[str, str]
    message: str
    author: str = ""
    time: int = 0


@dataclass
class Case:
    commits: list[Commit]  # The last is the fix.
    inducing: int
    labels: dict[str, str]


def make_case(rng: Random, sources: list[Source]) -> Case:
    """The inducing commit's place is drawn first, evenly, so that no place is favoured."""
    length = rng.randint(3, 12) if rng.random() < 0.88 else rng.randint(13, 40)
    inducing = rng.randrange(length - 1)
    flaw, source, shape = _plant(rng, sources, in_root=inducing == 0)
    project = flaw.project
    harmless.prepare(flaw)
    if rng.random() < 0.15:  # So that a later commit can inline a helper.
        with suppress(UnfitError):
            harmless.extract_or_inline(flaw)
    if not inducing:
        flaw.clock.phase = FLAWED
    commits = [Commit(project.tree(), _message(flaw, source, "Initial import"))]
    while len(commits) < length - 1:
        room = (inducing if len(commits) <= inducing else length - 1) - len(commits)
        if room >= 2 and flaw.function.visible and rng.random() < 0.04:
            commits += _delete_and_restore(flaw, source)
            continue
        # Every commit draws its extra edits alike, so size does not give the inducing one away.
        for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2, 4])):
            harmless.edit(flaw)
        tree = before = project.tree()
        if len(commits) != inducing or rng.random() < PADDED:
            while tree in (before, commits[-1].tree):
                summary = harmless.edit(flaw)
                tree = project.tree()
        if len(commits) == inducing:
            flaw.clock.phase, summary = FLAWED, flaw.clock.summary
            tree = project.tree()
        commits.append(Commit(tree, _message(flaw, source, summary)))
    commits.append(_fix(flaw))
    authors = rng.sample(AUTHORS, rng.choice([1, 1, 2, 3, 5]))
    for commit, time in zip(commits, _times(rng, length), strict=True):
        commit.author, commit.time = rng.choice(authors), time
    kind = rng.choice(["vulnerability", "bug"])
    return Case(
        commits, inducing, {"kind": kind, "language": source.language.name, "shape": shape, "repair": flaw.repair}
    )


def _plant(rng: Random, sources: list[Source], *, in_root: bool) -> tuple[Planter, Source, str]:
    shapes = LOCAL | DISTANT
    birth = BIRTHS[0] if in_root else rng.choice(BIRTHS[1:]) if rng.random() < BORN_LATER else ""
    for _ in range(TRIES):
        shape = rng.choice(["guard-deleted", "guard-deleted", *(LOCAL if birth else shapes)])
        plant = rng.choice(shapes[shape])
        for _ in range(TRIES):
            source = rng.choice(sources)
            flaw = Planter(rng, *source.cut(rng))
            with suppress(UnfitError):
                plant(flaw)
                if birth:
                    make_born(flaw, birth)
                return flaw, source, birth or shape
        birth = BIRTHS[1] if birth == BIRTHS[2] and rng.random() < 0.1 else birth
    raise UnfitError(f"no {sources[0].language.name} function can hold a flaw")


def _delete_and_restore(flaw: Planter, source: Source) -> list[Commit]:
    project = flaw.project
    file = project.file_of(flaw.function)
    gone = file if flaw.rng.random() < 0.5 else flaw.function
    gone.deleted = True
    deletion = Commit(project.tree(), _message(flaw, source, f"Remove {flaw.function.name}"))
    gone.deleted = False
    revert = f'Revert "{deletion.message}"'
    return [deletion, Commit(project.tree(), flaw.rng.choice([revert, revert, f"Bring back {file.path.stem}"]))]


def _message(flaw: Planter, source: Source, summary: str) -> str:
    rng = flaw.rng
    plain = fill(rng.choice(PLAIN), rng.choice(source.words), flaw.function.name)
    choices = [rng.choice(source.subjects or PLAIN[:1]), flaw.project.rename(plain), rng.choice(TERSE)]
    honest = summary if summary.startswith("Rename") else flaw.project.rename(summary)
    return rng.choices([*choices, honest], [4, 2, 1, 3])[0]


def _fix(flaw: Planter) -> Commit:
    rng, project = flaw.rng, flaw.project
    for piece in (piece for function in project.functions() for piece in function.body if not piece.text):
        piece.comment = ""  # A comment that came back with a statement would point at the commit that took both out.
    flaw.clock.phase = FIXED
    if rng.random() < 0.15:
        harmless.edit_notes(flaw, "CHANGELOG.md")
    if rng.random() < 0.15:
        language, name = project.language, project.rename(flaw.function.name)
        test = [
            fill(language.define, f"test_{name}", ""),
            f"\treturn {name}({language.null}){language.end}",
            language.close,
        ]
        project.others[f"tests/{name}_test{language.suffix}"] = "\n".join(test).strip() + "\n"
    if rng.random() < 0.2:
        with suppress(UnfitError):
            rng.choice([harmless.comment, harmless.rewrap])(flaw)
    return Commit(project.tree(), project.rename(fill(rng.choice(FIX_MESSAGES), flaw.subject, flaw.function.name)))


def _times(rng: Random, count: int) -> list[int]:
    if rng.random() < 0.2:
        gaps = [rng.choice([MINUTE, HOUR, DAY])] * count
    else:
        longest = min(rng.choice([HOUR, DAY, 30 * DAY, YEAR, 4 * YEAR, 4 * YEAR]), 40 * YEAR // count)
        shortest = max(MINUTE, longest // rng.choice([10, 100, 100_000]))
        gaps = [int(math.exp(rng.uniform(math.log(shortest), math.log(longest)))) for _ in range(count)]
    return list(accumulate(gaps, initial=LATEST - sum(gaps) - rng.randrange(10 * YEAR)))[1:]
