#!/usr/bin/env python3
"""Runs tracevic on scripted histories that are large in one way each, under caps on memory and time.

usage: bench/limits.py PROGRAM [SHAPE[=SIZE]]...

Prints, for each size of each shape, the CPU time and peak memory of `find` and `affected`, git included, and the notes.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping

MEMORY_CAP = 4 << 30
CPU_CAP = 60
FLAWED = "int read_item(int n)\n{\n\treturn table[n + 1];\n}\n"
FIXED = FLAWED.replace("n + 1", "n")

# A message, and the new text of each changed file; None deletes it.
Commit = tuple[str, Mapping[str, str | None]]


def functions(count: int, mark: str = "a") -> str:
    return "".join(f"int f{i}(int n)\n{{\n\treturn g{i}(n, {mark});\n}}\n\n" for i in range(count))


def versions(*texts: str) -> list[Commit]:
    """A history of one file: each text before the flawed function, and the last one before the fixed function."""
    return [*(("Change", {"a.c": text + FLAWED}) for text in texts[:-1]), ("Fix", {"a.c": texts[-1] + FIXED})]


def file_bytes(size: int) -> list[Commit]:
    return versions("", *[functions(size // 46)] * 2)


def line_bytes(size: int) -> list[Commit]:
    return versions(*("int t[] = {" + f"{mark}," * (size // 2) + "};\n" for mark in "123"))


def nesting(depth: int) -> list[Commit]:
    return versions(
        *("int f(int n)\n{\n" + "if (n) {\n" * depth + f"g({mark});\n" + "}\n" * depth + "}\n" for mark in "123")
    )


def alike_lines(count: int) -> list[Commit]:
    return versions(
        *(
            "void f(void)\n{\n" + "".join(f"\tset(dev, reg, {i % 7}, {mark});\n" for i in range(count)) + "}\n"
            for mark in "abcd"
        )
    )


def hunks(count: int) -> list[Commit]:
    return versions(*(functions(count, mark) for mark in "abc"))


def shuffled_lines(count: int) -> list[Commit]:
    return versions(*("".join(f"int v{i * step % count};\n" for i in range(count)) for step in (1, 7919, 104729)))


def comment_hunks(count: int) -> list[Commit]:
    return versions(*("".join(f"// note {i}\n// {mark} {i}\n" for i in range(count)) for mark in "abc"))


def files(count: int) -> list[Commit]:
    return [(text[:3], {f"d{i % 50}/f{i}.c": f"int v{i};\n{text}" for i in range(count)}) for text in (FLAWED, FIXED)]


def renamed_files(count: int) -> list[Commit]:
    old, new = ({f"{folder}/f{i}.c": f"int v{i};\n" for i in range(count)} for folder in ("old", "new"))
    return [("Add", old | {"a.c": FLAWED}), ("Fix", dict.fromkeys(old) | new | {"a.c": FIXED})]


def folder_entries(count: int) -> list[Commit]:
    includes = "".join(f'#include "h{i}.h"\n' for i in range(40))
    return [("Add", {f"h{i:07}.h": "int v;\n" for i in range(count)}), *versions(includes, includes)]


def revisions(count: int) -> list[Commit]:
    return versions(*(f"int v = {min(i, count - 1)};\n" for i in range(count + 1)))


def rewrites(count: int) -> Iterator[Commit]:
    """Of a file of 1 MB."""
    line = "int v_NUMBER_" + "x" * 80 + "_{};\n"
    text = "".join(line.replace("NUMBER", str(i)) for i in range(10_000))
    for i in range(count):
        yield "Change", {"a.c": text.replace("{}", str(i)) + FLAWED}
    yield "Fix", {"a.c": text.replace("{}", str(count - 1)) + FIXED}


def message_bytes(size: int) -> list[Commit]:
    message = "Fix " + 'it, introduced by abcdef123 "and so on" ' * (size // 40)
    return [(message, changed) for _, changed in versions("", "")]


SHAPES: dict[Callable[[int], Iterable[Commit]], tuple[int, ...]] = {
    file_bytes: (100_000, 1_000_000, 10_000_000, 40_000_000),
    line_bytes: (100_000, 1_000_000, 10_000_000),
    nesting: (100, 1_000, 100_000),
    alike_lines: (1_000, 10_000, 100_000, 600_000),
    hunks: (1_000, 10_000, 100_000),
    shuffled_lines: (10_000, 100_000, 1_000_000),
    comment_hunks: (1_000, 10_000, 100_000),
    files: (100, 1_000, 50_000),
    renamed_files: (60, 600, 6_000),
    folder_entries: (1_000, 10_000, 100_000),
    revisions: (1_000, 10_000, 100_000),
    rewrites: (10, 100, 1_000),
    message_bytes: (10_000, 100_000, 50_000_000),
}


def write_history(folder: str, commits: Iterable[Commit]) -> None:
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    command = ["git", "-C", folder, "-c", "pack.compression=1", "fast-import", "--quiet", "--depth=0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as git:
        assert git.stdin is not None
        for number, (message, changed) in enumerate(commits):
            git.stdin.write(f"commit refs/heads/main\ncommitter A <a@example.org> {10**9 + 600 * number} +0000\n")
            git.stdin.write(f"data {len(message)}\n{message}\n")
            for path, text in changed.items():
                git.stdin.write(
                    f"D {path}\n" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
                )
    subprocess.run(["git", "-C", folder, "tag", "v1", "main~1"], check=True)


def measure(command: list[str], folder: str) -> tuple[str, list[str]]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))

    # GNU time is small, whereas a child of this script would be charged with the script's own peak memory.
    timed = ["time", "--quiet", "--format=%U %S %M", *command, "main", "-C", folder, "--jobs", "1", "--format", "json"]
    cache = {"TRACEVIC_CACHE_DIR": os.path.join(folder, command[-1])}  # Each command starts with an empty one.
    run = subprocess.run(timed, capture_output=True, text=True, preexec_fn=cap, env=os.environ | cache)
    *errors, usage = run.stderr.splitlines()
    user, system, kilobytes = map(float, usage.split())
    notes = json.loads(run.stdout)["notes"] if run.returncode == 0 else [f"status {run.returncode}", *errors]
    return f"{user + system:6.2f} s {kilobytes / 1000:5.0f} MB", notes


def main(program: str, *chosen: str) -> None:
    by_name = {shape.__name__: shape for shape in SHAPES}
    for choice in chosen or by_name:
        name, _, only = choice.partition("=")
        for size in [int(only)] if only else SHAPES[by_name[name]]:
            with tempfile.TemporaryDirectory() as folder:
                write_history(folder, by_name[name](size))
                found, notes = measure([program, "find"], folder)
                affected, more = measure([program, "affected"], folder)
            print(f"{name:15} {size:9} {found} {affected}  {'; '.join(dict.fromkeys(notes + more))}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
