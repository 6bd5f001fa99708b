"""Edits that neither create nor repair the flaw. Most aim at the flawed lines, so that `git blame` is misled."""

import re
from collections.abc import Callable
from contextlib import suppress

from .code import FLAWED, Clock, Function, Piece
from .flaws import LOCAL, RELEASE
from .languages import GO, PYTHON, Language, fill
from .planter import Planter, UnfitError, new_file, new_name, pick
from .text import DECLARATION, EQUIVALENTS, EXIT, apply, names, operands, pick_rule, with_temporary

MAX_FILES = 3
ON_THE_FLAW = 0.75  # The share of edits that aim at the flaw's own functions, and within them at its lines.


def prepare(flaw: Planter) -> None:
    """Holds back real functions, branches and statements, and plants decoys, for later commits to bring in."""
    rng, project = flaw.rng, flaw.project
    avoid = set(flaw.operands)
    for _ in range(rng.randint(0, 3)):
        decoy = Planter(rng, project, flaw.function, set(avoid))
        with suppress(UnfitError):
            rng.choice(LOCAL[rng.choice(["guard-deleted", *LOCAL])])(decoy)
            avoid |= decoy.operands
            if rng.random() < 0.5:
                decoy.clock.phase, decoy.clock.summary = FLAWED, f"Take more care in {flaw.function.name}"
            project.pending.append(decoy.clock)
    # A new caller, or a new use of an operand, could be said to create the flaw. Those are there from the start.
    bound_names = flaw.operands | {each.name for each in (flaw.function, *flaw.related)}
    for function in [each for each in project.functions() if each not in (flaw.function, *flaw.related)][1:]:
        if not any(each.mentions(bound_names) for each in function.body) and rng.random() < 0.5:
            function.clock = Clock(f"Add {function.name}")
            project.pending.append(function.clock)
    for function in project.functions():
        statements = [[each] for each in function.body[1:] if each.whole and not DECLARATION.search(each.text)]
        for pieces in function.branches() + statements:
            bound = any(each.clock or each.mentions(bound_names) for each in pieces)
            if (
                not bound
                and not EXIT.match(pieces[0].text)
                and not RELEASE.match(pieces[0].text)
                and rng.random() < 0.3
            ):
                project.pending.append(Clock(f"Extend {function.name}"))
                flaw.postpone(pieces, project.pending[-1])


def _function(flaw: Planter) -> Function:
    visible = [each for each in flaw.project.functions() if each.visible]
    own = [each for each in visible if each in (flaw.function, *flaw.related)]
    return pick(flaw.rng, own if own and flaw.rng.random() < ON_THE_FLAW else visible)


def _piece(flaw: Planter) -> tuple[Function, Piece]:
    function = _function(flaw)
    shown = [each for each in function.body if each.text and (each.whole or each.clock is flaw.clock)]
    own = [each for each in shown if each.clock is flaw.clock or each in flaw.operation]
    own = own or [each for each in shown if each.mentions(flaw.operands)]
    return function, pick(flaw.rng, own if own and flaw.rng.random() < ON_THE_FLAW else shown)


def _rename(flaw: Planter, name: str) -> str:
    old = flaw.project.rename(name)
    flaw.project.renamed[name] = new_name(flaw.rng, flaw.project)
    return f"Rename {old} to {flaw.project.renamed[name]}"


def rename_variable(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    text = " ".join(version for each in flaw.project.functions() for line in each.body for version in line.versions)
    own = (names(piece.text) & set(function.variables(flaw.project.language))) or operands(piece.text) & flaw.operands
    return _rename(flaw, pick(flaw.rng, [name for name in sorted(own) if not re.search(rf"\b{name}\(", text)]))


def rename_function(flaw: Planter) -> str:
    return _rename(flaw, _function(flaw).name)


def rename_file(flaw: Planter) -> str:
    file = flaw.project.file_of(_function(flaw))
    file.path = new_file(flaw.rng, flaw.project, file).path
    return f"Move the code to {file.path.name}"


def copy_file(flaw: Planter) -> str:
    """The original stays as it is, and the history goes on in the copy."""
    project = flaw.project
    file = project.files[0]
    if len(project.files) > 1 or len(project.tree()) >= MAX_FILES:
        raise UnfitError
    project.others[str(file.path)] = project.print(file)
    file.path = new_file(flaw.rng, project, file).path
    return f"Start {file.path.name} from a copy"


def move_function(flaw: Planter) -> str:
    project, function = flaw.project, _function(flaw)
    source = target = project.file_of(function)
    if flaw.rng.random() < 0.5 and max(len(project.tree()), len(project.files)) < MAX_FILES:
        target = new_file(flaw.rng, project, source)
        project.files.append(target)
    source.functions.remove(function)
    target.functions.insert(flaw.rng.randint(0, len(target.functions)), function)
    return f"Move {function.name}"


def extract_or_inline(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    if function.split:
        name, function.split = function.split[1], None
        return f"Inline {name}"
    at = function.body.index(piece)
    starts = [each for each in function.body[1 : at + 1] if each.depth == 1 and each.whole and each.text]
    first = pick(flaw.rng, starts[-3:])
    if any("goto " in version for each in function.body[: function.body.index(first)] for version in each.versions):
        raise UnfitError
    function.split = (first, new_name(flaw.rng, flaw.project, ("inner", "impl", "finish", "rest")))
    return f"Split {function.split[1]} out of {function.name}"


def reformat(flaw: Planter) -> str:
    file = flaw.project.file_of(_function(flaw))
    file.width = flaw.rng.choice([50, 60, 80, 120])
    if flaw.project.language is not GO:
        file.indent = flaw.rng.choice(["\t", "  ", "    "])
    return f"Reformat {file.path.name}"


def rewrap(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    piece.wrapped = not piece.wrapped
    return f"Rewrap a line of {function.name}"


def comment(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    about = flaw.rng.choice(sorted(operands(piece.text)) or [function.name])
    template = flaw.rng.choice(["Update $0 for the $1", "$0 depends on the $1", "TODO: $1", "Check the $1 of $0", ""])
    piece.comment = fill(template, about, flaw.rng.choice(flaw.project.words))
    return f"Explain {about}"


def _hoist(language: Language, version: str, line: str, name: str) -> str:
    """Gives a temporary to one line of a version, or to its first if it lacks that line."""
    lines = version.split("\n")
    at = next((i for i, each in enumerate(lines) if each.lstrip() == line), 0)
    indent = "\t" * lines[at].count("\t")
    lines[at] = indent + with_temporary(language, lines[at].lstrip(), name).replace("\n", "\n" + indent)
    return "\n".join(lines)


def rewrite(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    rule = pick_rule(flaw.rng, EQUIVALENTS, piece.text)
    if rule and flaw.rng.random() < 0.7:
        piece.versions = [apply(rule, version) for version in piece.versions]
    elif piece.whole and not piece.hoisted:
        line, name = piece.text.partition("\n")[0], new_name(flaw.rng, flaw.project)
        piece.versions = [_hoist(flaw.project.language, version, line, name) for version in piece.versions]
        piece.hoisted = True
    return f"Simplify {function.name}"


def wrap_in_block(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    start = function.body.index(piece)
    end = function.block_end(start, piece.depth)
    inside = function.body[start:end]
    labelled = any(re.match(r"(case .*|(?!else|try|finally|except)\w+):", each.text) for each in inside)
    if not piece.whole or labelled or function.split:
        raise UnfitError
    opening, closing = (Piece(piece.depth, [text] * 3, whole=False) for text in flaw.project.language.block)
    function.body[start:end] = [opening, *inside, closing]
    for each in inside:
        each.depth += 1
    return f"Give part of {function.name} its own block"


def add_logging(flaw: Planter) -> str:
    function, piece = _piece(flaw)
    if not piece.whole:
        raise UnfitError
    language, read = flaw.project.language, operands(piece.text.rpartition(" = ")[2].rpartition(" := ")[2])
    safe = (set(function.parameters(language)) - flaw.operands) | (set(flaw.numbers) & read)
    about = flaw.rng.choice(sorted(operands(piece.text)) or [function.name])
    text = fill(language.log, about, pick(flaw.rng, sorted(safe)))
    function.body.insert(function.body.index(piece), Piece(piece.depth, [text] * 3))
    return f"Log more in {function.name}"


def add_argument(flaw: Planter) -> str:
    """Gives a called function one more argument, in every call and in its head if that is here."""
    project, (_, piece) = flaw.project, _piece(flaw)
    library = str(project.language)  # The calls in its templates have fixed arguments.
    called = re.findall(r"\b[a-z]+(?:_|[A-Z])\w+(?=\()", piece.text)
    callee, extra = pick(flaw.rng, [name for name in called if name not in library]), new_name(flaw.rng, project)
    if any(each.name == callee and re.search(r"=|\*\w+\):|\.\.\.", each.head) for each in project.functions()):
        raise UnfitError
    argument = f"{extra}=" * (project.language is PYTHON) + extra.upper()
    call = rf"(\b{callee}\((?:[^()\"'\n]|\([^()\n]*\))+)\)"
    for function in project.functions():
        function.head = apply(
            (call, rf"\1, {fill(project.language.parameter, extra, project.language.number)})"), function.head
        )
        for each in function.body:
            each.versions = [apply((call, rf"\1, {argument})"), version) for version in each.versions]
    return f"Pass {extra} to {callee}"


def unrelated_change(flaw: Planter) -> str:
    pending = flaw.project.pending
    near = [each.clock for each in _function(flaw).body if each.clock and each.clock in pending]
    clock = pick(flaw.rng, near if near and flaw.rng.random() < ON_THE_FLAW else pending)
    pending.remove(clock)
    clock.phase += 1
    return clock.summary


def edit_notes(flaw: Planter, path: str = "README.md") -> str:
    line = " ".join(flaw.rng.sample(flaw.project.words, 5))
    flaw.project.others[path] = flaw.project.others.get(path, "") + f"- {line}\n"
    return f"Update {path}"


WEIGHTS: dict[Callable[[Planter], str], int] = {
    unrelated_change: 24,
    rename_variable: 12,
    rewrite: 14,
    rename_function: 3,
    rename_file: 3,
    copy_file: 2,
    move_function: 6,
    extract_or_inline: 7,
    reformat: 4,
    rewrap: 4,
    comment: 4,
    wrap_in_block: 4,
    add_logging: 5,
    add_argument: 6,
    edit_notes: 2,
}


def edit(flaw: Planter) -> str:
    """Makes one harmless edit, which may not show yet, and describes it."""
    while True:
        with suppress(UnfitError):
            return flaw.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0](flaw)
