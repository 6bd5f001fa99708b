"""Cuts a real source file into functions and statements. Functions that would need a real parser are left out."""

import re

from .code import Function, Piece
from .languages import JAVASCRIPT, PYTHON, C, Language
from .text import EXIT, STRING, condition, mask

MIN_PIECES, MAX_LINES = 4, 60
UNREADABLE = re.compile(
    r"^\s*#[ \[]?(?:if|else|def|cfg|allow)"  # Directives.
    r"|`|\"\"\"|\'\'\'|\\\n|[&<]'\w|[(=] ?/[^/*]"  # Strings over several lines, lifetimes, regular expressions.
    r"|var \(|&& let |new .*\) \{$"  # Blocks that do not hold statements.
    r"|\$\d|[^\n\t -~]",  # What would confuse a template, and what is not ASCII.
    re.M,
)


def read_functions(language: Language, source: str) -> list[Function]:
    functions: dict[str, Function] = {}
    source, done = source.partition("#[cfg(test)]")[0], 0
    for head in re.finditer(language.head, source, re.M):
        indent, name = head[1], head[2]
        ending = rf"^(?!{indent}[ \t])[ \t]*\S|\Z" if language is PYTHON else rf"^{indent}\}}"
        end = re.compile(ending, re.M).search(source, head.end())
        if not end or head.start() < done or source.count("\n", head.end(), end.start()) > MAX_LINES:
            continue
        body = re.sub(r'(?s)\A\s*""".*?"""\n', "", source[head.end() : end.start()])
        pieces = [] if UNREADABLE.search(body) else _join_guards(language, _read_lines(language, body))
        if len(pieces) >= MIN_PIECES:
            title = re.sub(r"(?<=\() |,? (?=\))", "", " ".join(head[0].split()))
            member = bool(indent) and not (language is JAVASCRIPT and title.startswith("function"))
            functions[name] = Function(name, title, pieces, member)
            done = end.start()
    return list(functions.values())


def _read_lines(language: Language, body: str) -> list[Piece]:
    """One piece for each line, with continued lines joined. Empty if the brackets do not balance."""
    if language is not PYTHON:
        body = re.sub(r"(?m)^\s*?/\* ?(.*?) ?\*/$", r"// \1", body)
        body = re.sub(rf"({STRING}|//.*)|/\*[\s\S]*?\*/", lambda found: found[1] or "", body)
    pieces: list[Piece] = []
    brackets: list[str] = []
    indents: list[int] = []
    comment, spaced, continued = "", False, False
    for line in body.split("\n"):
        cut = len(mask(line).partition("#" if language is PYTHON else "//")[0])
        code = re.sub(r"\t+", " ", line[:cut].strip())
        if not code:
            comment = comment or line[cut:].strip("#/* \t")
            spaced = spaced or (bool(pieces) and not line.strip())
            continue
        if pieces and (continued or code == "{" or code.startswith((".", "&&", "||", "?", ":", "+ "))):
            before = pieces[-1].text.removesuffix(",") if code[0] == ")" else pieces[-1].text
            pieces[-1].versions = [before + ("" if before[-1:] in "([." or code[0] in ").]" else " ") + code] * 3
        else:
            indent = len(line) - len(line.lstrip())
            indents = [each for each in indents if each < indent] + [indent]
            depth = len(indents) if language is PYTHON else 1 + brackets.count("{") - code.startswith("}")
            pieces.append(Piece(depth, [code] * 3, comment=comment, spaced=spaced))
        comment, spaced = "", False
        for bracket in re.findall(r"[][(){}]", mask(code)):
            if bracket in "([{":
                brackets.append(bracket)
            elif not brackets or brackets.pop() + bracket not in "()[]{}":
                return []
        inside = bool(brackets) and (language is PYTHON or brackets[-1] != "{")
        continued = inside or bool(re.search(r"(?: [-+=|&?*]|&&|\|\||\.)$", code))
    return [] if brackets else pieces


def _join_guards(language: Language, lines: list[Piece]) -> list[Piece]:
    """Makes one piece of a short guard, and of a head without braces and its statement. Marks the whole pieces."""
    for above, line in zip(["", *(each.text for each in lines)], lines, strict=False):
        partial = above.endswith(",") or re.search(r"^(?:[})]|el(?:se|if)\b|case |#|@)|[{,:]$", line.text)
        line.whole = line.text.endswith(language.end) and not partial
    pieces: list[Piece] = []
    while lines:
        head, *lines = lines
        count = next((i for i, line in enumerate(lines) if line.depth <= head.depth), len(lines))
        inner = []
        if language.end and re.match(r"(?:\} )?(?:if|for|while|else)\b.*[^;{},]$|else$", head.text):
            if not lines or not lines[0].whole:
                return []
            inner, lines = ["\t" + lines[0].text], lines[1:]
        elif language is C and head.text.endswith(")"):
            return []
        elif condition(head.text) and 0 < count <= 3 and EXIT.match(lines[count - 1].text):
            closing = [line.text for line in lines[count : count + bool(language.close)]]
            if all(line.whole for line in lines[:count]) and closing in ([], ["}"]):
                inner, lines = ["\t" + line.text for line in lines[:count]] + closing, lines[count + len(closing) :]
        if inner:
            head.versions = ["\n".join([head.text, *inner])] * 3
            head.whole = not head.text.startswith(("}", "else"))
        if lines and lines[0].depth == head.depth and lines[0].text.startswith(("else", "elif")):
            head.whole = False
        pieces.append(head)
    return pieces
