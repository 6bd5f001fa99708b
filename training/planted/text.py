"""Patterns that read or reword one statement. They know the common ground of the languages, not their grammars."""

import re
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from .languages import Language, fill

STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """if else elif for while do switch case default match loop return goto break continue throw raise try catch
        except finally with as in is not and or new delete del let var const mut ref static final struct enum union
        unsigned signed int long short char void bool boolean byte float double string usize sizeof typeof instanceof
        null nil true false undefined self this super func function fn def lambda defer go range unsafe await yield
        pass assert import from class""",
    )
)
EXIT = re.compile(r"^\t*(?:return|goto|break|continue|throw|raise|bail!|panic)\b", re.M)
CONDITION = re.compile(r"if ?\((.*)\)(?: \{)?$|if (.*)(?: \{|:)$", re.M)
DECLARATION = re.compile(r"^(?!return|goto|throw|raise|defer|del)\w[\w<>\[\], ]*[ *]+\w+(?:\[\w*\])?(?: =|;|:)|:=")
PATH = r"[A-Za-z_]\w*(?:(?:\.|->)\w+)*"

Rule = tuple[str, str]  # A pattern and its replacement.

_GIVING_UP = re.compile(
    r"\n\t(?:goto|break|continue|throw|raise|bail!|panic|return(?: -?\w+;?$| nil,|.*[Ee]rr|;?$))", re.M
)
_TERM = r"([\w.]+(?:->\w+)*(?:\([\w.>-]*\))?)"
_BEFORE = r"(?:(?<=[(\[])|(?<=[,;=] )|(?<=if |&& |\|\| |or )|(?<=and ))"
_AFTER = r"(?=[]),;]|:$| &&| \|\|| \{| or | and |$)"
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "*": "*", "&": "&", "|": "|"}
_OPPOSITE = {"<": ">=", ">": "<=", "<=": ">", ">=": "<", "==": "!=", "!=": "=="}
EQUIVALENTS: list[Rule] = [
    *((f"{_BEFORE}{_TERM} {re.escape(a)} {_TERM}{_AFTER}", rf"\2 {b} \1") for a, b in _MIRRORED.items()),
    (rf"{_BEFORE}{_TERM} \+ (\d+){_AFTER}", r"\2 + \1"),
    (rf"{_BEFORE}{_TERM} >= (\w+){_AFTER}", r"\1 + 1 > \2"),
    (rf"{_BEFORE}{_TERM} == NULL{_AFTER}", r"!\1"),
    (rf"{_BEFORE}{_TERM} != NULL{_AFTER}", r"\1"),
    (rf"{_BEFORE}!(\w+(?:->\w+)+){_AFTER}", r"\1 == 0"),
    (rf"{_TERM} is None", r"None is \1"),
    (rf"^(\t*){_TERM} ([-+|])= {_TERM}{_AFTER}", r"\1\2 = \2 \3 \4"),
    (r"^(\t*\w+)\+\+(;?)$", r"\1 += 1\2"),
    (r"^(if \(.*\))\n(\t.*;)\Z", r"\1 {\n\2\n}"),
    (r"^(if \(.*\)) \{\n(\t.*;)\n\}\Z", r"\1\n\2"),
    (r"(?<= = )([\w.]+(?:->\w+)* (?:[-+/*]|<<) [\w.]+)(?=;?$)", r"(\1)"),
]


def mask(text: str) -> str:
    """Blanks what is inside strings, and keeps every position."""
    return re.sub(STRING, lambda found: '"' + "\0" * (len(found[0]) - 2) + '"', text)


@lru_cache(maxsize=1 << 16)
def names(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b[A-Za-z_]\w*", mask(text))) - KEYWORDS


def operands(text: str) -> set[str]:
    """The variables and fields whose values are used: `size` and `n` in `f(a->size, n)`, and `a` in `a.f()`."""
    return set(re.findall(r"\b[a-z_]\w*\b(?![(!:]\S|\($|->|\.\w+\b(?!\())", mask(text))) - KEYWORDS


def condition(text: str) -> str:
    """What an `if` statement tests. Empty for other statements, and for an `if` that also assigns."""
    found = CONDITION.match(text)
    test = (found[1] or found[2] or "") if found else ""
    return "" if re.search(r";| :?= ", test) or test.find(")") < test.find("(") else test


def is_guard(text: str) -> bool:
    """Whether this is an `if` that gives up, as opposed to one that does work and returns its result."""
    return bool(condition(text) and _GIVING_UP.search(text) and not re.search(r"\n\t(?!ret|rc|err)\S+ \S?= ", text))


def negate(language: Language, test: str) -> str:
    if found := re.fullmatch(f"{_TERM} ([<>]=?|[=!]=) {_TERM}", test):
        return f"{found[1]} {_OPPOSITE[found[2]]} {found[3]}"
    found = re.fullmatch(f"(?:!|not ){_TERM}", test)
    return found[1] if found else fill(language.negation, test)


def apply(rule: Rule, text: str) -> str:
    """Replaces the first match that is outside strings."""
    for found in re.finditer(rule[0], text, re.M):
        masked = mask(text)
        if "\0" not in masked[found.start()] + masked[found.end() - 1]:
            return text[: found.start()] + found.expand(rule[1]) + text[found.end() :]
    return text


def pick_rule(rng: Random, rules: Sequence[Rule], text: str) -> Rule | None:
    fitting = [rule for rule in rules if apply(rule, text) != text]
    return rng.choice(fitting) if fitting else None


def with_temporary(language: Language, line: str, name: str) -> str:
    """Moves a condition, an assigned value or a last argument into a new variable on the line above."""
    found = re.fullmatch(r"(?:[\w.>*\[\] -]+ [-+|:]?=|return) ([^{]*[^{;,]);?|[\w.>-]+\(.*, ([\w.>+ -]+)\);?", line)
    value = condition(line) or (found and (found[1] or found[2]))
    if not value or re.fullmatch(r"-?\w+", value) or "," in re.sub(r"\([^=]*\)", "", value):
        return line
    before, _, after = line.rpartition(value)
    return f"{fill(language.auto, name, value)}\n{before}{name}{after}"
