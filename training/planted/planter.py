"""Tools for giving a function's statements safe, flawed and fixed versions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from .code import FLAWED, SAFE, Clock, File, Function, Piece, Project, pascal_case
from .languages import GO, JAVA, JAVASCRIPT, C, fill
from .text import DECLARATION, EQUIVALENTS, EXIT, apply, condition, is_guard, negate, pick_rule, with_temporary

T = TypeVar("T")
QUANTITIES = ("len", "size", "count", "index", "offset", "num", "pos", "width", "step", "slot")


class UnfitError(Exception):
    """The function has nothing for this change to work on. Try another."""


def pick(rng: Random, choices: Sequence[T]) -> T:
    if not choices:
        raise UnfitError
    return rng.choice(choices)


def new_name(rng: Random, project: Project, endings: Sequence[str] = ()) -> str:
    """An unused name in the words of the real file."""
    words = [rng.choice(endings or project.words)]
    if not endings or rng.random() < 0.7:
        words.insert(0, rng.choice(project.words))
    while True:
        name = "_".join(words)
        if project.language in (JAVA, GO, JAVASCRIPT):
            name = name[0] + pascal_case(name)[1:]
        if name not in project.taken:
            project.taken.add(name)
            return name
        words.insert(0, rng.choice(project.words))


def new_file(rng: Random, project: Project, like: File) -> File:
    """An empty file beside another, not yet in the project."""
    stem = new_name(rng, project, ("util", "common", "core", "support", "base"))
    path = like.path.with_stem(
        pascal_case(stem) if project.language is JAVA else re.sub(r"(?=[A-Z])", "_", stem).lower()
    )
    return File(path, like.imports, [], like.indent, like.width)


@dataclass
class Planter:
    """Plants one flaw, and records what later edits need to know about it."""

    rng: Random
    project: Project
    function: Function
    avoid: set[str] = field(default_factory=set)  # The operands of flaws that are planted already.
    clock: Clock = field(default_factory=Clock)
    operands: set[str] = field(default_factory=set)  # No real statement that names one may arrive late.
    numbers: list[str] = field(default_factory=list)  # Operands that it is harmless to print.
    operation: list[Piece] = field(default_factory=list)  # Without these pieces there is no flaw. Empty if unknown.
    related: list[Function] = field(default_factory=list)  # Other functions that take part.
    repair: str = ""
    subject: str = ""  # The name by which messages speak of the flaw.

    def describe(self, summary: str, repair: str, operands: set[str]) -> None:
        self.operands |= operands
        self.subject = min(operands, default=self.function.name)
        self.clock.summary = fill(summary, self.subject)
        self.repair = self.repair or repair

    def unused(self, function: Function | None = None) -> list[Piece]:
        """The real pieces that no other change depends on."""
        return [each for each in (function or self.function).body if not each.clock and not each.mentions(self.avoid)]

    def after(self, piece: Piece) -> list[Piece]:
        """The rest of the piece's block."""
        at = self.function.body.index(piece)
        return self.function.body[at + 1 : self.function.block_end(at, piece.depth)]

    def place(self, after: Piece | None = None) -> Piece:
        """A statement before which new code can go; if `after` is given, that one or a later one of its block."""
        pieces = [after, *self.after(after)[:4]] if after else self.function.body
        depth = after.depth if after else self.rng.choice([1, 1, 2])
        fitting = [each for each in pieces if each.whole and each.text and each.depth <= depth]
        return pick(self.rng, [each for each in fitting if not re.match(r"[^=(]*[ *]\w+;", each.text)] or fitting)

    def vary(self, piece: Piece, safe: str, flawed: str, fixed: str) -> Piece:
        piece.versions, piece.clock = [safe, flawed, fixed], self.clock
        return piece

    def add(self, before: Piece, *versions: str) -> Piece:
        """Inserts a statement with three versions, or with one that never changes."""
        piece = Piece(before.depth, list(versions * 3)[:3], clock=self.clock)
        self.function.body.insert(self.function.body.index(before), piece)
        return piece

    def name(self, *endings: str) -> str:
        name = new_name(self.rng, self.project, endings)
        self.operands.add(name)
        return name

    def value(self, endings: Sequence[str] = QUANTITIES, function: Function | None = None) -> str:
        """Something that the function's caller controls: a field of a parameter."""
        function, language = function or self.function, self.project.language
        owners = [
            name + language.dot
            for name, declaration in function.parameters(language).items()
            if name not in self.avoid and name not in self.numbers and (language is not C or "*" in declaration)
        ]
        pointers = [owner for owner in owners if any(owner in piece.text for piece in function.body)]
        receiver = function.receiver(language)
        owner = self.rng.choice(pointers or [receiver if "." in receiver else "config" + language.dot, *owners])
        return owner + self.name(*endings)

    def exit(self) -> str:
        """A statement that leaves the function, as its own guards do."""
        guards = "\n".join(piece.text for piece in self.function.body if is_guard(piece.text))
        exits = re.findall(r"(?m)^\t((?:return|throw|raise)\b.*)", guards)
        usual = "return;" if re.search(r"\bvoid \w+ ?\(", self.function.head) else self.project.language.fail
        return str(self.rng.choice([each for each in exits if not re.search(r"\b(ret|rc|err)\b", each)] or [usual]))

    def reword(self, text: str) -> str:
        """The same statement, half of the time in other words."""
        if self.rng.random() < 0.5:
            return text
        rule = pick_rule(self.rng, EQUIVALENTS, text)
        if rule and self.rng.random() < 0.7:
            return apply(rule, text)
        first, newline, rest = text.partition("\n")
        return with_temporary(self.project.language, first, self.name()) + newline + rest

    def guard(self, test: str, operation: Piece) -> None:
        """Has the fix guard an operation: by a new guard, by a wrapping `if`, or by joining an older guard."""
        language = self.project.language
        form = self.rng.choice(["guard-added", "guard-added", "guard-wrapped", "guard-joined"])
        if form == "guard-wrapped" and not DECLARATION.search(operation.text) and not EXIT.search(operation.text):
            text = operation.versions[FLAWED]
            self.vary(operation, operation.versions[SAFE], text, language.conditional(negate(language, test), text))
        elif form == "guard-joined":
            older = language.conditional(self.value(("mode", "state", "flags")) + " != 0", self.exit())
            joined = older.replace(condition(older), f"{condition(older)} {language.either} {test}")
            self.add(operation, older, older, joined)
        else:
            form = "guard-added"
            self.add(operation, "", "", self.reword(language.conditional(test, self.exit())))
        self.repair = form

    def risky(self, number: str, function: Function | None = None) -> tuple[str, str, str]:
        """A declaration, if one is needed; an operation that is safe for 1 to 31; and the test for a bad number."""
        language, rng = self.project.language, self.rng
        array, limit = self.name("buf", "table", "items", "data"), rng.choice([32, 64, 128, 256, 1024])
        self.numbers.append(number)
        other = self.value(("total", "value", "data"), function)
        operation, test = rng.choice(
            [
                (f"{other} = {array}[{number}]", f"{number} >= {limit}"),
                (f"{array}[{number}] = {other}", f"{number} > {limit - 1}"),
                (fill(language.copy, number, array, other), f"{number} >= {limit}"),
                (f"{other} {rng.choice('/%')}= {number}", f"{number} == 0"),
                (f"{other} |= 1 << {number}", f"{number} > 31"),
            ]
        )
        return fill(language.array, array, limit) if array in operation else "", operation + language.end, test

    def define(self, name: str, head: str, *, elsewhere: bool) -> Function:
        """Adds an empty function or record, above this function or in a second file."""
        project = self.project
        function = Function(name, head, [], member=project.language is JAVA)
        file = project.file_of(self.function)
        if elsewhere:
            file = new_file(self.rng, project, file)
            file.path = file.path.with_suffix(".h") if project.language is C else file.path
            project.files.append(file)
        file.functions.insert(0, function)
        self.related.append(function)
        return function

    def helper(self, parameters: dict[str, str], result: str = "0", *, elsewhere: bool, verb: str = "") -> "Planter":
        """Adds a function with these parameters and types. Gives a planter for it that shares this one's clock."""
        language = self.project.language
        name = self.name(verb or self.rng.choice(["get", "update", "load", "apply", "prepare", "handle"]))
        declared = ", ".join(fill(language.parameter, *each) for each in parameters.items()).replace("* ", "*")
        function = self.define(name, fill(language.define, name, declared), elsewhere=elsewhere)
        function.body.append(Piece(1, [f"return {result}{language.end}"] * 3))
        return Planter(self.rng, self.project, function, clock=self.clock, operands=self.operands)

    def postpone(self, pieces: Sequence[Piece], clock: Clock) -> None:
        """Hides pieces until a clock moves on."""
        for piece in pieces:
            piece.versions, piece.clock = ["", *piece.versions[SAFE + 1 :]], clock
