"""The ways in which a flaw arrives. Each raises `UnfitError` before it changes a real statement, or not at all."""

import re
from collections.abc import Callable

from .code import FIXED, FLAWED, Clock, Piece, pascal_case
from .languages import fill
from .planter import QUANTITIES, Planter, UnfitError, pick
from .text import DECLARATION, EXIT, PATH, Rule, apply, condition, is_guard, names, operands, pick_rule

RELEASE = re.compile(
    r"(?mi)^\t*(?:defer )?[\w.>-]*(?:free|close|unlock|release|destroy|unref|dispose|disconnect|_put)\w*\(.*\);?$"
)
RESET = re.compile(
    rf"(?m)^\t*\w+(?:\.|->){PATH} = (?:0|-1|NULL|null|nil|None|[Ff]alse|[Tt]rue);?$|^memset\(.*|^{PATH}\.clear\(\);?$"
)
_CLAUSE = r" (?:[^()|&{:;\n]|\([^()]*\))+?(?=[);]| \{$|:$| \|\|| &&| or | and )"
WEAKER_GUARDS: list[Rule] = [(r" (?:\|\||or)" + _CLAUSE, ""), (r" ([<>])= ", r" \1 "), (r" \|\| ", " && ")]
WIDER_CONDITIONS: list[Rule] = [(r" (?:&&|and)" + _CLAUSE, ""), (r" ([<>]) ", r" \1= ")]
SLIPS: list[Rule] = [
    (r" [-+] (?:\w+|sizeof\([^()]*\))(?=[]),;]|:?$)", ""),
    (r"sizeof\(\*", "sizeof("),
    (r"(?<![A-Za-z])min\(", "max("),
    (r"(?<![A-Za-z])MIN\(", "MAX("),
    (r" - ", " + "),
    (r" & ", " | "),
    (r" >> ", " << "),
    (r" [-+|]= ", " = "),
    (r"\btrue\b", "false"),
    (r"\bTrue\b", "False"),
    (r"(?<!map)\[(\w+)\](?![\w*])", r"[\1 + 1]"),
    (rf"(?<=\w)\(({PATH}), ({PATH})(?=[,)])", r"(\2, \1"),
    (rf"(?:(?<=\w\()|(?<=, )){PATH}\(({PATH})\)(?=[,)])", r"\1"),
    (r"\.(?:clone|copy|trim|strip|DeepCopy)\(\)", ""),
]


def _guarded(p: Planter, guard: Piece) -> list[Piece]:
    """What a real guard protects: the later uses of what it tests, and the statement just above if that set it."""
    tested = operands(condition(guard.text))
    above = p.function.body[: p.function.body.index(guard)][-1:]
    setters = [each for each in above if tested & names(each.text.rpartition("= ")[0].partition("(")[0])]
    for setter in setters:
        tested |= operands(setter.text.partition("= ")[0])
    return setters + [each for each in p.after(guard) if each.mentions(tested)]


def real_guard(p: Planter) -> None:
    guard = pick(p.rng, [each for each in p.unused() if each.whole and is_guard(each.text) and _guarded(p, each)])
    p.operation, text = _guarded(p, guard), guard.text
    p.operands |= operands(p.operation[0].text)
    p.vary(guard, text, "", p.reword(text))
    p.describe("Drop the check of $0", "guard-added", operands(condition(text)))


def new_guard(p: Planter) -> None:
    language, place, number = p.project.language, p.place(), p.name(*QUANTITIES)
    declaration, operation, test = p.risky(number)
    p.add(place, declaration)
    p.add(place, fill(language.let, number, p.value()))
    p.add(place, language.conditional(test, p.exit()), "", "")
    p.operation = [p.add(p.place(after=place), operation)]
    p.guard(test, p.operation[0])
    p.describe("Drop the check of $0", "", {number})


def _edit_line(p: Planter, choices: list[tuple[Piece, list[Rule]]]) -> Piece:
    """Spoils the first line of one piece by one of its rules."""
    p.rng.shuffle(choices)
    for piece, rules in choices:
        first, newline, rest = piece.text.partition("\n")
        if operands(first) and (rule := pick_rule(p.rng, rules, first)):
            return p.vary(piece, piece.text, apply(rule, first) + newline + rest, p.reword(piece.text))
    raise UnfitError


def loosened_condition(p: Planter) -> None:
    heads = [each for each in p.unused() if re.match(r"(if|while|for)\b", each.text)]
    piece = _edit_line(p, [(each, WEAKER_GUARDS if is_guard(each.text) else WIDER_CONDITIONS) for each in heads])
    p.operation = [*_guarded(p, piece), piece] if is_guard(piece.text) else [piece]
    p.describe("Simplify the test of $0", "guard-tightened", operands(piece.text.partition("\n")[0]))


def edited_expression(p: Planter) -> None:
    quiet = [each for each in p.unused() if each.whole and not re.search(r"(?i)^if\b|log|print|debug|[\"']", each.text)]
    p.operation = [_edit_line(p, [(each, SLIPS) for each in quiet])]
    p.describe("Change how $0 is used", "expression-corrected", operands(p.operation[0].text))


def replaced_call(p: Planter) -> None:
    language, place = p.project.language, p.place()
    source, target = p.value(("name", "input", "text", "arg")), p.value(())
    safe, unsafe, other = (f"{target} = {fill(call, source)}{language.end}" for call in p.rng.choice(language.calls))
    p.operation = [p.add(place, safe, unsafe, p.rng.choice([safe, other]))]
    p.describe("Use a simpler call for $0", "call-replaced", operands(source))


def _drop_line(p: Planter, pattern: re.Pattern[str]) -> set[str]:
    """Takes out a real statement, or one line of a guard's clean-up. Gives its operands."""
    piece = pick(p.rng, [each for each in p.unused() if each.whole and pattern.search(each.text)])
    text, line = piece.text, pattern.findall(piece.text)[0]
    inside = is_guard(text)
    p.vary(piece, text, text.replace(line + "\n", "", 1) if inside else "", text if inside else p.reword(text))
    return operands(line) | set(re.findall(r"(?i)\w*lock\w*", " ".join(each.text for each in p.function.body)))


def dropped_reset(p: Planter) -> None:
    p.describe("Stop setting $0", "state-reset", _drop_line(p, RESET))


def dropped_release(p: Planter) -> None:
    p.describe("Stop releasing $0", "release-added", _drop_line(p, RELEASE))


def _resource(p: Planter) -> tuple[str, Piece, str]:
    """Plants the taking and the use of a resource. Gives its name, the place after the use, and its release."""
    language, place, name = p.project.language, p.place(), p.name("handle", "stream", "conn", "link", "entry")
    p.operation = [
        p.add(place, fill(language.auto, name, f"{p.name('open', 'create')}({p.value(('id', 'name'))})")),
        p.add(place, f"{p.value()} = {p.name('read', 'query', 'measure')}({name}){language.end}"),
    ]
    return name, place, fill(p.rng.choice(language.releases), name) + language.end


def new_release(p: Planter) -> None:
    name, place, release = _resource(p)
    language = p.project.language
    checked = language.conditional(f"{name} != {language.null}", release)
    p.add(place, release, "", p.rng.choice([release, checked]))
    p.describe("Stop releasing $0", "release-added", {name})


def new_reset(p: Planter) -> None:
    language, place, name = p.project.language, p.place(), p.value(("handle", "cache", "owner", "buffer"))
    p.operation = [p.add(place, fill(p.rng.choice(language.releases), name) + language.end)]
    reset = f"{name} = {language.null}{language.end}"
    p.add(place, reset, "", p.reword(reset))
    p.describe("Stop setting $0", "state-reset", operands(name))


def early_free(p: Planter) -> None:
    """A variable is released before a real use. The fix drops the release, or puts it after the last use."""
    language = p.project.language
    variables = [name for name in p.function.variables(language) if name not in p.avoid]
    uses = [(name, each) for name in variables for each in p.unused() if re.search(rf"\b{name}(\.|->)", each.text)]
    name, use = pick(p.rng, [(name, each) for name, each in uses if each.whole])
    release = fill(p.rng.choice(language.releases), name) + language.end
    p.operation = [p.add(use, "", release, "")]
    last = [each for each in p.function.body if each.mentions({name})][-1]
    places = [each for each in p.after(last)[:1] if each.whole and each in p.after(use) and each.depth == use.depth]
    if places and p.rng.random() < 0.5:
        p.operation.append(p.add(places[0], "", "", release))
        p.repair = "statements-reordered"
    p.describe("Release $0 when it is done with", "release-dropped", {name})


def _order_matters(first: str, second: str) -> bool:
    if EXIT.search(second) or DECLARATION.search(first) or "\n" in second or first == second:
        return False
    if is_guard(first):
        return bool(operands(condition(first)) & names(second))
    if RELEASE.match(second):
        return "unlock" in second.lower() or bool(operands(second) & names(first))
    return " = " in first and bool(operands(first.partition(" = ")[0]) & names(second.rpartition(" = ")[2]))


def swapped_statements(p: Planter) -> None:
    unused = [each for each in p.unused() if each.whole]
    pairs = [(a, b) for a in unused for b in p.after(a)[:1] if b in unused and _order_matters(a.text, b.text)]
    first, second = pick(p.rng, pairs)
    a, b = first.text, second.text
    p.function.body.remove(second)
    p.operation = [p.vary(first, f"{a}\n{b}", f"{b}\n{a}", f"{p.reword(a)}\n{b}")]
    p.describe("Handle $0 in another order", "statements-reordered", (operands(a) & names(b)) or operands(a + " " + b))


def _use_downstream(p: Planter, place: Piece, *versions: str) -> str:
    """Defines a number, and plants an operation on it, or on one made from it, that the fix guards."""
    language = p.project.language
    first = number = p.name(*QUANTITIES)
    p.add(place, *(fill(language.let, number, version) for version in versions))
    if p.rng.random() < 0.5:
        place, number = p.place(after=place), p.name(*QUANTITIES)
        p.add(place, fill(language.let, number, first + p.rng.choice(["", " * 2", " * 4"])))
    place = p.place(after=place)
    declaration, operation, test = p.risky(number)
    p.add(place, declaration)
    p.guard(test, p.add(place, operation))
    return first


def variable_operand(p: Planter) -> None:
    value = p.value()
    p.describe("Let the caller choose $0", "", {_use_downstream(p, p.place(), str(p.rng.randint(1, 7)), value, value)})


def variable_in_operation(p: Planter) -> None:
    """The operation itself gets a variable in the place of a number or a named constant, and the fix guards it."""
    place, value = p.place(), p.value()
    declaration, operation, test = p.risky(value)
    constant = p.rng.choice([str(p.rng.randint(1, 7)), p.name(*QUANTITIES).upper()])
    p.add(place, declaration)
    p.guard(test, p.add(place, operation.replace(value, constant), operation, operation))
    p.describe("Let the caller choose $0", "", operands(value))


def variable_result(p: Planter) -> None:
    language, place, owner = p.project.language, p.place(), p.name("ctx", "info", "request")
    kind = fill(language.reference, pascal_case(owner))
    helper = p.helper({owner: kind}, str(p.rng.randint(1, 7)), elsewhere=p.rng.random() < 0.5)
    result, variable = helper.function.body[0], f"return {helper.value()}{language.end}"
    p.vary(result, result.text, variable, variable)
    _use_downstream(p, place, f"{helper.function.name}({p.value(())})")
    p.describe("Make the result of $0 configurable", "", {helper.function.name})


def _risky_helper(p: Planter, *, elsewhere: bool) -> tuple[Planter, Piece, str, str]:
    """Adds a function with an operation on its parameter. Gives its planter, that piece, the parameter and the test."""
    number = p.name(*QUANTITIES)
    helper = p.helper({number: p.project.language.number}, elsewhere=elsewhere)
    declaration, operation, test = p.risky(number, helper.function)
    helper.add(helper.function.body[-1], declaration)
    return helper, helper.add(helper.function.body[-1], operation), number, test


def callee_guard(p: Planter) -> None:
    """A called function loses the guard of a parameter: a real neighbour if one fits, or else a new helper."""
    language, place = p.project.language, p.place()
    real = [
        (function, guard)
        for function in p.project.functions()
        for guard in function.body[:3]
        if function is not p.function and guard.whole and is_guard(guard.text)
        if (tested := operands(condition(guard.text))) and tested <= function.parameters(language).keys()
    ]
    if real:
        callee, guard = p.rng.choice(real)
        test = condition(guard.text)
        p.vary(guard, guard.text, "", "")
        p.related.append(callee)
        p.operands |= operands(test)
    else:
        helper, operation, _, test = _risky_helper(p, elsewhere=p.rng.random() < 0.5)
        callee = helper.function
        helper.add(operation, language.conditional(test, helper.exit()), "", "")
    arguments = {name: p.value() for name in callee.parameters(language)}
    text = f"{callee.receiver(language)}{callee.name}({', '.join(arguments.values())}){language.end}"
    if p.rng.random() < 0.2:
        p.add(place, text, text, "")
    else:
        p.guard(re.sub(r"(?<![.>])\b\w+", lambda name: arguments.get(name[0], name[0]), test), p.add(place, text))
    p.describe("Drop a check from $0", "call-removed", {callee.name})


def new_caller(p: Planter) -> None:
    """A private helper is safe while its callers pass constants. The fix guards inside it, or at the new call."""
    language, place = p.project.language, p.place()
    older = Planter(p.rng, p.project, p.rng.choice(p.project.functions()), clock=p.clock, operands=p.operands)
    older_place = older.place()
    helper, operation, number, test = _risky_helper(p, elsewhere=False)
    call, value = f"{helper.function.name}($0){language.end}", p.value()
    older.add(older_place, fill(call, p.rng.randint(1, 31)))
    p.related.append(older.function)
    new = p.add(place, "", fill(call, value), fill(call, value))
    if p.rng.random() < 0.75:
        helper.guard(test, operation)
    else:
        p.guard(test.replace(number, value), new)
    p.describe("Call $0 in one more place", helper.repair, {helper.function.name})


def new_field(p: Planter) -> None:
    """A record gains a field that an older function fails to reset, copy, compare or free."""
    language, place, rng = p.project.language, p.place(), p.rng
    dot, end, verb = language.dot, language.end, rng.choice(["reset", "copy", "compare", "free"])
    kind, own, other = pascal_case(p.name("state", "options", "session")), p.name("dst", "cur"), p.name("src", "peer")
    handle = {
        "reset": f"{own}{dot}$0 = 0{end}",
        "copy": f"{own}{dot}$0 = {other}{dot}$0{end}",
        "compare": language.conditional(f"{own}{dot}$0 != {other}{dot}$0", f"return 1{end}"),
        "free": fill(rng.choice(language.releases), f"{own}{dot}$0") + end,
    }[verb]
    parameters = dict.fromkeys([own, other][: 1 + (other in handle)], fill(language.reference, kind))
    older = p.helper(parameters, elsewhere=rng.random() < 0.4, verb=verb)
    record = older.define(kind, fill(language.record, kind), elsewhere=False)
    p.related.append(record)
    state, fields = p.value(("state", "options")), [p.name() for _ in range(rng.randint(3, 6))]
    missed, harmless = rng.sample(fields, 2)
    for name in fields:
        value = f"{p.name('open', 'create')}()" if verb == "free" else p.value()
        record.body.append(Piece(1, [fill(language.field, name)] * 3, whole=False, clock=p.clock))
        pieces = [record.body[-1], p.add(place, f"{state}{dot}{name} = {value}{end}")]
        handling = older.add(older.function.body[-1], fill(handle, name))
        if name == missed:
            p.postpone(pieces, p.clock)
            p.vary(handling, "", "", handling.text)
        elif name == harmless:
            p.project.pending.append(Clock(f"Add {name}"))
            p.postpone([*pieces, handling], p.project.pending[-1])
    p.describe("Add $0", f"field-{verb}", {missed})


Plant = Callable[[Planter], None]
# Flaws within one function. Each can also be there from the code's birth, or serve as an unrelated change.
LOCAL: dict[str, list[Plant]] = {
    "guard-deleted": [real_guard, real_guard, new_guard],
    "condition-loosened": [loosened_condition],
    "expression-edited": [edited_expression],
    "call-replaced": [replaced_call],
    "reset-deleted": [dropped_reset, dropped_reset, new_reset],
    "release-deleted": [dropped_release, dropped_release, new_release],
    "free-added": [early_free],
    "statements-swapped": [swapped_statements],
}
# Flaws whose cause is away from the repair.
DISTANT: dict[str, list[Plant]] = {
    "operand-made-variable": [variable_operand],
    "operation-made-variable": [variable_in_operation],
    "result-made-variable": [variable_result],
    "callee-guard-deleted": [callee_guard],
    "caller-added": [new_caller],
    "field-added": [new_field],
}
BIRTHS = ("born-in-root", "born-in-function", "born-in-branch", "born-in-operation")


def make_born(p: Planter, birth: str) -> None:
    """Removes a local flaw's safe version, so that the flaw arrives with the code that holds it."""
    body = p.function.body
    own = [piece for piece in body if piece.clock is p.clock]
    for piece in own:
        piece.versions = [piece.versions[FLAWED], *piece.versions[FLAWED:]]
    if birth in ("born-in-root", "born-in-function"):
        p.function.clock, p.clock.summary = p.clock, f"Add {p.function.name}"
        return
    if not p.operation:
        raise UnfitError
    needed = p.operation + [piece for piece in own if piece.versions[FLAWED] != piece.versions[FIXED]]
    if birth == "born-in-branch":
        pieces = pick(p.rng, [branch for branch in p.function.branches() if all(each in branch for each in needed)])
    else:
        pieces = p.operation
        declared = {
            name for each in pieces if DECLARATION.search(each.text) for name in operands(each.text.split("=")[0])
        }
        others = [each for each in body if each not in needed]
        if len(pieces) > 4 or any(each.mentions(declared) for each in others):
            raise UnfitError
        if not all(each.whole and not EXIT.match(each.text) for each in pieces):
            raise UnfitError
    p.postpone(pieces, p.clock)
    p.clock.summary = f"Handle one more case in {p.function.name}"
