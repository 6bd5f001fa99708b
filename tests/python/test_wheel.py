"""The installed wheel, in an environment that has nothing else."""

import shutil
from pathlib import Path

import pytest
from support import CAUSE, FRESH, ROOT, blocks_of, command, git, output_of

import tracevic

PACKAGE = Path(tracevic.__file__).parent


def test_it_needs_only_git(demo: Path, tmp_path: Path) -> None:
    (tmp_path / "git").symlink_to(shutil.which("git"))
    bare = {"env": {"PATH": str(tmp_path)}, "cwd": demo}
    assert output_of(FRESH / "bin/python", "-c", "import tracevic; print(tracevic.find('main'), end='')", **bare) == (
        text := command("find", "main", **bare)
    )
    assert CAUSE in text
    assert tracevic.__version__ in output_of(FRESH / "bin/python", "-m", "tracevic", "--version", **bare)
    assert command("find", "--no-such-option", status=2, **bare) == ""


def test_it_brings_every_uncommon_library_with_its_notice() -> None:
    assert PACKAGE.is_relative_to(FRESH)
    ordinary = {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"}
    ordinary |= {"libz", "libzstd", "libxxhash", "libpcre2-8"}
    for file in (tracevic._native.__file__, PACKAGE / "bin/tracevic"):
        found = [line.split() for line in output_of("ldd", file).splitlines() if "=>" in line]
        brought = {name.split(".")[0] for name, _, path, *_ in found if path.startswith(str(PACKAGE))}
        assert "libtbb" in brought
        assert {name.split(".")[0] for name, *_ in found} - brought <= ordinary
    notices = {folder.name for folder in (PACKAGE / "share/doc/tracevic/notices").iterdir()}
    assert {"nanobind", "robin-map", "tree-sitter-c-0.24.1"} <= notices


def test_the_module_shares_no_c_function_with_others() -> None:
    names = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", tracevic._native.__file__).split()
    assert [name for name in names if not name.startswith("_")] == ["PyInit__native"]


def test_it_uses_the_commands_cache(demo: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TRACEVIC_CACHE_DIR", str(tmp_path))
    tracevic.find("main", demo, cache_dir="")
    assert list(tmp_path.iterdir()) == []
    tracevic.find("main", demo)
    (index,) = tmp_path.rglob("*.sqlite")
    assert str(index) in command("index", "-C", demo)
    monkeypatch.setenv("TRACEVIC_CACHE_MB", "lots")
    with pytest.raises(tracevic.InvalidRequest, match="TRACEVIC_CACHE_MB"):
        tracevic.find("main", demo)


def test_the_manuals_examples_run(corpus: Path, cases: Path) -> None:
    """The scripted history stands in for curl."""
    folder = cases.parent
    shutil.copytree(corpus, folder / "corpus")
    (folder / "corpus/curl").symlink_to("demo")
    git(corpus / "demo", "archive", "v1.2", "-o", folder / "vendor.tar.gz")
    script = "\n".join(blocks_of("python.md", "python")).replace("fb4415d8aee6", "main")
    assert CAUSE in output_of(ROOT / ".deps/python-tests/bin/python", "-c", script, cwd=folder)


def test_a_type_checker_knows_the_members_and_keywords(tmp_path: Path) -> None:
    (tmp_path / "user.py").write_text("""import tracevic
reveal_type(tracevic.find("main").ranking[0].probability)
reveal_type([result.selected for result in tracevic.batch("cases", "corpus")])
tracevic.find("main").selectd
tracevic.dossier("main", top=3)
""")
    mypy = [ROOT / ".deps/python-tools/bin/mypy", "--strict", "--python-executable", FRESH / "bin/python", "user.py"]
    lines = output_of(*mypy, cwd=tmp_path, env={}, status=1).replace("builtins.", "").splitlines()
    assert '"float | None"' in lines[0]
    assert '"list[list[str]]"' in lines[1]
    assert 'has no attribute "selectd"' in lines[2]
    assert 'Unexpected keyword argument "top"' in lines[3]
