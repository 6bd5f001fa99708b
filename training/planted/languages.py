"""How to find functions and write statements in each language. In a template, $0, $1... are filled by `fill`."""

import re
from dataclasses import dataclass


def fill(template: str, *values: object) -> str:
    return re.sub(r"\$(\d)", lambda hole: str(values[int(hole[1])]), template)


@dataclass(frozen=True)
class Language:
    """The defaults are those that most of the languages share."""

    name: str
    suffix: str
    head: str  # Matches a function's head. Its groups are the indentation and the name.
    imports: str  # Matches a line to keep at the top of a file.
    link: str  # Imports the function $1 from the file $0, in the package $2.
    define: str  # The head of a function $0 that takes $1 and returns a number.
    parameter: str  # $0 has the type $1.
    let: str  # Declares the number $0, with the value $1.
    auto: str  # The same for a value of any type.
    array: str  # Declares the array $0, of length $1.
    copy: str  # Copies $0 items from $2 to the array $1.
    log: str  # Prints the text $0 and the value $1.
    fail: str  # Leaves a function that has no guard to imitate.
    releases: tuple[str, ...]  # Each frees $0.
    calls: tuple[tuple[str, str, str], ...]  # A safe call on $0, an unsafe one, and another safe one.
    record: str = "class $0 {"
    field: str = "$0 = 0;"
    container: str = "class $0 {"
    number: str = "int"
    reference: str = "$0"
    when: str = "if ($0) {"
    close: str = "}"
    end: str = ";"
    dot: str = "."
    null: str = "null"
    either: str = "||"
    negation: str = "!($0)"
    comment: str = "// $0"
    block: tuple[str, str] = ("{", "}")  # Wraps statements without changing what they do.

    def conditional(self, condition: str, statement: str) -> str:
        return "\n".join([fill(self.when, condition), "\t" + statement.replace("\n", "\n\t"), self.close]).rstrip()


C = Language(
    name="c",
    suffix=".c",
    head=r"^()\w[\w *]*[ *\n](\w+) ?\([^;{}#/]*\)\s*\{\n",
    imports=r"^#include .*[>\"]$",
    link='#include "$0.h"',
    define="static int $0($1) {",
    parameter="$1 $0",
    let="unsigned int $0 = $1;",
    auto="__auto_type $0 = $1;",
    array="char $0[$1];",
    copy="memcpy($1, $2, $0)",
    log='log_debug("$0 %ld", (long)$1);',
    fail="return -EINVAL;",
    releases=("free($0)", "kfree($0)", "object_put($0)", "release_handle($0)"),
    calls=(
        ("strndup($0, NAME_MAX)", "strdup($0)", "copy_bounded($0, NAME_MAX)"),
        ("calloc($0, 16)", "malloc($0 * 16)", "reallocarray(NULL, $0, 16)"),
        ('printf("%s", $0)', "printf($0)", "fputs($0, stdout)"),
        ("strnlen($0, PATH_MAX)", "strlen($0)", "strnlen_s($0, PATH_MAX)"),
    ),
    record="struct $0 {",
    field="long $0;",
    number="unsigned int",
    reference="struct $0 *",
    dot="->",
    null="NULL",
    comment="/* $0 */",
)
JAVA = Language(
    name="java",
    suffix=".java",
    head=r"^([ \t]+)(?:public|private|protected|static) [\w<>\[\], .?]* (\w+)\([^;{}/]*\)[\w\s,]*\{\n",
    imports=r"^(?:package|import) .*;$",
    link="import static $2.$0.$1;",
    define="static int $0($1) {",
    parameter="$1 $0",
    let="int $0 = $1;",
    auto="var $0 = $1;",
    array="byte[] $0 = new byte[$1];",
    copy="System.arraycopy($2, 0, $1, 0, $0)",
    log='LOG.debug("$0 {}", $1);',
    fail="throw new IllegalArgumentException();",
    releases=("$0.close()", "$0.release()", "$0.dispose()"),
    calls=(
        ("Html.escape($0)", "String.valueOf($0)", "Encode.forHtml($0)"),
        ("new SecureRandom().nextInt($0)", "new Random().nextInt($0)", "SECURE_RANDOM.nextInt($0)"),
        ("Math.toIntExact($0)", "(int) $0", "Ints.checkedCast($0)"),
    ),
    record="static class $0 {",
    field="long $0;",
    container="public class $0 {",
    block=("try {", '} finally {\n\tLOG.trace("done");\n}'),
)
PYTHON = Language(
    name="python",
    suffix=".py",
    head=r"^(|[ \t]+(?=def \w+\(self))def (\w+)\([^()#]*\)[^:\n]*:\n",
    imports=r"^(?:import|from) [\w., ]+$",
    link="from .$0 import $1",
    define="def $0($1):",
    parameter="$0",
    let="$0 = $1",
    auto="$0 = $1",
    array="$0 = [0] * $1",
    copy="$1[$0].extend($2)",
    log='logger.debug("$0 %s", $1)',
    fail='raise ValueError("invalid argument")',
    releases=("$0.close()", "$0.release()", "os.close($0)"),
    calls=(
        ("yaml.safe_load($0)", "yaml.load($0)", "yaml.load($0, Loader=yaml.SafeLoader)"),
        ("ast.literal_eval($0)", "eval($0)", "json.loads($0)"),
        ("subprocess.call(shlex.split($0))", "os.system($0)", "subprocess.run($0.split()).returncode"),
    ),
    record="class $0:",
    field="$0 = 0",
    container="class $0:",
    when="if $0:",
    close="",
    end="",
    null="None",
    either="or",
    negation="not ($0)",
    comment="# $0",
    block=("try:", 'finally:\n\tlogger.debug("done")'),
)
GO = Language(
    name="go",
    suffix=".go",
    head=r"^()func (?:\([^)]*\) )?(\w+)\([^{}/]*\{\n",
    imports=r"^package \w+$",
    link="",
    define="func $0($1) int {",
    parameter="$0 $1",
    let="$0 := $1",
    auto="$0 := $1",
    array="var $0 [$1]byte",
    copy="copy($1[:$0], $2)",
    log='log.Debugf("$0 %v", $1)',
    fail="return ErrInvalid",
    releases=("$0.Close()", "$0.Release()", "pool.Put($0)"),
    calls=(
        ("html.EscapeString($0)", "string($0)", "template.HTMLEscapeString($0)"),
        ("filepath.Base($0)", "filepath.Clean($0)", "path.Base($0)"),
        ("bufio.NewReader(io.LimitReader($0, maxBody))", "bufio.NewReader($0)", "newBoundedReader($0, maxBody)"),
    ),
    record="type $0 struct {",
    field="$0 int",
    reference="*$0",
    when="if $0 {",
    end="",
    null="nil",
)
RUST = Language(
    name="rust",
    suffix=".rs",
    head=r"^( *)(?:pub(?:\(\w+\))? )?fn (\w+)\([^;{}/]*\{\n",
    imports=r"^use .*;$",
    link="use super::$0::$1;",
    define="fn $0($1) -> usize {",
    parameter="$0: $1",
    let="let $0 = $1;",
    auto="let $0 = $1;",
    array="let mut $0 = [0; $1];",
    copy="$1[..$0].copy_from_slice($2)",
    log='log::debug!("$0 {:?}", $1);',
    fail="return Default::default();",
    releases=("$0.close()", "$0.release()", "dealloc($0)"),
    calls=(
        ("$0.saturating_sub(1)", "$0.wrapping_sub(1)", "$0.checked_sub(1).unwrap_or(0)"),
        ("$0.unwrap_or_default()", "$0.unwrap()", "$0.unwrap_or(0)"),
        ("String::from_utf8_lossy($0)", "str::from_utf8_unchecked($0)", 'str::from_utf8($0).unwrap_or("")'),
    ),
    record="struct $0 {",
    field="$0: usize,",
    container="impl $0 {",
    number="usize",
    reference="&mut $0",
    when="if $0 {",
    null="None",
)
JAVASCRIPT = Language(
    name="javascript",
    suffix=".js",
    head=r"^( *)(?:function |(?!if|for|while|switch|catch|function))(\w+) ?\([^;{}()/]*\) \{\n",
    imports=r"^(?:import .*|const \w+ = (?:imports|require).*);$",
    link="import { $1 } from './$0.js';",
    define="function $0($1) {",
    parameter="$0",
    let="let $0 = $1;",
    auto="const $0 = $1;",
    array="const $0 = new Uint8Array($1);",
    copy="$1.set($2, $0)",
    log="console.debug('$0', $1);",
    fail="throw new RangeError('invalid argument');",
    releases=("$0.destroy()", "$0.close()", "$0.dispose()"),
    calls=(
        ("JSON.parse($0)", "eval($0)", "parseJson($0)"),
        ("escapeHtml($0)", "String($0)", "sanitize($0)"),
        ("new RegExp(escapeRegExp($0))", "new RegExp($0)", "literalPattern($0)"),
    ),
    block=("try {", "} finally {\n\tconsole.debug('done');\n}"),
)
LANGUAGES = {language.name: language for language in (C, JAVA, PYTHON, GO, RUST, JAVASCRIPT)}
