"""A case's project: files of functions of statements, which can be edited and printed."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from .languages import GO, JAVA, PYTHON, RUST, C, Language, fill
from .text import EXIT, KEYWORDS, mask, names

SAFE, FLAWED, FIXED = range(3)


@dataclass(eq=False)
class Clock:
    """Selects a version of every piece that one change touches."""

    summary: str = ""
    phase: int = SAFE


@dataclass(eq=False)
class Piece:
    """A statement, a whole guard, or a line that opens or closes a block. An empty version is absent."""

    depth: int
    versions: list[str]
    whole: bool = True  # Whether it is a complete statement, so that another may be put before it.
    clock: Clock | None = None
    comment: str = ""
    spaced: bool = False  # Whether a blank line comes before it.
    wrapped: bool = False  # Whether its lines are broken however short they are.
    hoisted: bool = False  # Whether a rewrite has given it a temporary.

    @property
    def text(self) -> str:
        return self.versions[self.clock.phase if self.clock else SAFE]

    def mentions(self, wanted: set[str]) -> bool:
        return any(names(version) & wanted for version in self.versions)


@dataclass(eq=False)
class Function:
    """A function, or a record whose body is its fields."""

    name: str
    head: str
    body: list[Piece]
    member: bool = False  # Whether it is printed inside its file's class.
    clock: Clock | None = None  # If set, the function is absent until this moves on.
    deleted: bool = False
    split: tuple[Piece, str] | None = None  # The body from this piece on is printed as a helper with this name.

    @property
    def visible(self) -> bool:
        return not self.deleted and (self.clock is None or self.clock.phase > SAFE)

    def signature(self) -> tuple[str, list[str], str]:
        """The text before the name, the parameters, and the text after them."""
        found = re.match(rf"(.*?)\b{self.name} ?\(((?:[^()]|\([^()]*\))*)\)(.*)", self.head)
        if not found:
            return self.head, [], ""
        return found[1], [part.strip() for part in re.split(r",(?![^<(]*[>)])", found[2]) if part.strip()], found[3]

    def parameters(self, language: Language) -> dict[str, str]:
        """The declaration of each parameter, by its name."""
        found = {}
        for declaration in self.signature()[1]:
            words = re.findall(r"\w+", re.sub(r"^mut |\[.*?\]|=.*| __\w+$", "", declaration))
            name = words[-1 if language in (C, JAVA) else 0] if words else "void"
            if name not in KEYWORDS:
                found[name] = declaration
        return found

    def variables(self, language: Language) -> list[str]:
        text = mask("\n".join(piece.text for piece in self.body))
        assigned = re.findall(r"(?<![.>])\b([a-z]\w*)(?: :?= |, \w+ :?= |\[\d+\];| \[\d+\]byte)", text)
        return sorted({*self.parameters(language), *assigned} - KEYWORDS)

    def receiver(self, language: Language) -> str:
        """What stands before the name in a call from a sibling."""
        if language is GO and (found := re.match(r"func \((\w+) ", self.head)):
            return found[1] + "."
        if not self.member or "static " in self.head:
            return ""
        return "self." if "self" in self.head else "Self::" if language is RUST else "this."

    def block_end(self, start: int, depth: int) -> int:
        """The first piece after `start` that is less deep than `depth`."""
        return next((i for i in range(start + 1, len(self.body)) if self.body[i].depth < depth), len(self.body))

    def branches(self) -> list[list[Piece]]:
        """The `if` blocks that have no `else`, and the loops."""
        found = []
        for start, piece in enumerate(self.body):
            if not piece.whole and re.match(r"(if|for|while)\b.*[{:]$", piece.versions[FLAWED]):
                end = self.block_end(start, piece.depth + 1)
                after = [other.text for other in self.body[end : end + 2]] + ["", ""]
                closed = piece.versions[FLAWED].endswith("{")
                if (after[0] == "}" or not closed) and not after[closed].startswith(("else", "elif")):
                    found.append(self.body[start : end + closed])
        return found


@dataclass(eq=False)
class File:
    path: PurePosixPath
    imports: list[str]
    functions: list[Function]
    indent: str = "\t"
    width: int = 100
    deleted: bool = False


@dataclass
class Project:
    language: Language
    files: list[File]
    words: list[str]  # Parts of the real file's identifiers, from which new names are made.
    taken: set[str]  # Every name in use.
    renamed: dict[str, str] = field(default_factory=dict)  # Applied when printing, so edits see the first names.
    others: dict[str, str] = field(default_factory=dict)  # Files that are only text, by path.
    pending: list[Clock] = field(default_factory=list)  # Changes that have nothing to do with the flaw.

    def functions(self) -> list[Function]:
        return [function for file in self.files for function in file.functions]

    def file_of(self, function: Function) -> File:
        return next(file for file in self.files if function in file.functions)

    def rename(self, text: str) -> str:
        if not self.renamed:
            return text
        return re.sub(r"(?<![\\%])(?![bfr]['\"])\b[A-Za-z_]\w*", lambda name: self.renamed.get(name[0], name[0]), text)

    def tree(self) -> dict[str, str]:
        shown = [file for file in self.files if not file.deleted and any(each.visible for each in file.functions)]
        return self.others | {str(file.path): self.print(file) for file in shown}

    def print(self, file: File) -> str:
        language = self.language
        lines: list[str] = []
        members: list[str] = []
        for function in file.functions:
            if function.visible:
                (members if function.member else lines).extend(self._function_lines(function, file))
        if members:
            inside = ["\t" + line if line else "" for line in members[1:]]
            lines += ["", fill(language.container, pascal_case(file.path.stem)), *inside, language.close]
        text = re.sub(r"(?m)^\t+", lambda tabs: file.indent * len(tabs[0]), "\n".join(lines))
        links = {
            fill(language.link, other.path.stem, self.rename(function.name), other.path.parent.name): None
            for other in self.files
            for function in other.functions
            if other is not file and function.visible and re.search(rf"\b{function.name}\b", text)
        }
        return "\n".join([*file.imports, *filter(None, links), self.rename(text)]).strip() + "\n"

    def _function_lines(self, function: Function, file: File) -> list[str]:
        if function.split:
            return [
                line for part in self._split(function, *function.split) for line in self._function_lines(part, file)
            ]
        language = self.language
        lines = ["", *wrap(function.head, file.width)]
        if language is C and "(" in function.head:
            lines[-1:] = [lines[-1].removesuffix(" {"), "{"]
        shown = [piece for piece in function.body if piece.text]
        for piece, following in zip(shown, [*shown[1:], None], strict=False):
            indent = "\t" * (piece.depth - bool(language is not PYTHON and re.match(r"(case .*|\w+):$", piece.text)))
            lines += [""] * piece.spaced + [indent + fill(language.comment, piece.comment)] * bool(piece.comment)
            for line in piece.text.split("\n"):
                lines += wrap(indent + line, 0 if piece.wrapped else file.width)
            if language is PYTHON and piece.text.endswith(":") and (not following or following.depth <= piece.depth):
                lines.append(indent + "\tpass")
        closing = "};" if language is C and "(" not in function.head else language.close
        return [*lines, closing] if closing else lines

    def _split(self, function: Function, first: Piece, name: str) -> list[Function]:
        """Makes the helper that holds the end of a function, and the function that calls it."""
        language = self.language
        at = function.body.index(first)
        caller = Function(function.name, function.head, function.body[:at])
        used = names(" ".join(piece.text for piece in function.body[at:]))
        known = names(" ".join([function.head, *(piece.text for piece in caller.body)]))
        passed = [variable for variable in function.variables(language) if variable in used and variable in known]
        before, parameters, after = function.signature()
        declared = function.parameters(language)
        taken = [each for each in parameters[:1] if each.endswith("self")]
        declared = declared if language is not PYTHON else {}  # Defaults and stars would fix their order.
        taken += [declared.get(each, fill(language.parameter, each, language.number)) for each in passed]
        returns = any(EXIT.match(piece.text) for piece in function.body[-1:]) or "->" in after
        call = f"{'return ' * returns}{function.receiver(language)}{name}({', '.join(passed)}){language.end}"
        caller.body.append(Piece(1, [call] * 3))
        return [Function(name, f"{before}{name}({', '.join(taken)}){after}", function.body[at:]), caller]


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", name))


def wrap(line: str, width: int) -> list[str]:
    """Breaks a long line inside brackets: after a comma or a logical operator, or else after a call's bracket."""
    depth = len(line) - len(line.lstrip("\t"))
    if len(line) + 3 * depth <= width:
        return [line]
    masked = mask(line)
    breaks = [found.end() for found in re.finditer(r", |&& |\|\| | or | and ", masked)]
    breaks = [at for at in breaks if masked.count("(", 0, at) > masked.count(")", 0, at)]
    breaks = breaks or [found.end() for found in re.finditer(r"\w\((?!\))", masked)]
    if not breaks:
        return [line]
    at = breaks[len(breaks) // 2]
    return [line[:at].rstrip(), "\t" * (depth + 2) + line[at:]]
