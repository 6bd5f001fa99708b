"""Each function answers as the command does, in the types that the package declares."""

import json
import pickle
import types
import typing
from pathlib import Path

import pandas
import pytest
from support import CAUSE, command, git

import tracevic
from tracevic import options
from tracevic.results import Record

REVIEWER = """echo '{"commit": "v1.2", "confidence": 0.5, "reason": "a test"}'"""


def has_type(value: object, declared: object) -> bool:
    origin, parts = typing.get_origin(declared), typing.get_args(declared)
    if origin in (types.UnionType, typing.Union):
        return any(has_type(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if origin is list:
        return isinstance(value, list) and all(has_type(item, parts[0]) for item in value)
    if isinstance(value, Record):
        for name, member in typing.get_type_hints(type(value)).items():
            assert has_type(getattr(value, name), member), f"{type(value).__name__}.{name}"
    return declared is typing.Any or type(value) is declared


def test_find_names_the_cause(demo: Path) -> None:
    found = tracevic.find("main", demo)
    assert found.selected == [git(demo, "rev-parse", f":/{CAUSE}")]
    assert found.ranking[0].subject == CAUSE
    assert found.review is None
    assert "selected" in dir(found)
    with pytest.raises(AttributeError, match="'Candidate' object has no attribute 'comit'"):
        _ = found.ranking[0].comit


@pytest.mark.parametrize(
    ("name", "keywords", "arguments", "formats"),
    [
        ("find", {}, [], ["text", "html"]),
        ("find", {"top": 1, "kind": "bug", "jobs": 1}, ["--top=1", "--kind=bug"], ["text"]),
        ("find", {"method": "r-szz", "paths": "*.c"}, ["--method=r-szz", "--path=*.c"], ["text"]),
        ("find", {"trace": "#0 0x1 in record_free record.c:38"}, ["--trace=/dev/stdin"], ["text"]),
        ("find", {"reviewer": REVIEWER, "review_below": 100}, ["--reviewer", REVIEWER, "--review-below=100"], ["text"]),
        ("affected", {"explain": True}, ["--explain"], ["text"]),
        (
            "affected",
            {"introduced": "v1.3", "tags": ["v*"], "fixed_in": "2.2", "id": "CVE-2023-1234", "modified": 0},
            ["--introduced=v1.3", "--tags=v*", "--fixed-in=2.2", "--id=CVE-2023-1234"],
            ["text", "osv", "cve", "cve-record"],
        ),
        ("dossier", {"blind": True}, ["--blind"], ["markdown"]),
    ],
)
def test_the_answer_is_the_commands(
    demo: Path, monkeypatch: pytest.MonkeyPatch, name: str, keywords: dict, arguments: list[str], formats: list[str]
) -> None:
    def printed(format: str) -> str:
        return command(name, "main", "-C", demo, *arguments, "--format", format, input=keywords.get("trace", ""))

    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    function = getattr(tracevic, name)
    result = function("main", demo, **keywords)
    assert result == json.loads(printed("json"))
    assert has_type(result, typing.get_type_hints(function)["return"])
    assert str(result) == printed(formats[0])
    for format in formats[1:]:
        assert result.render(format) == printed(format)


def test_check_reads_an_archive_and_a_folder(demo: Path, tmp_path: Path) -> None:
    archive = tmp_path / "old.tar.gz"
    git(demo, "archive", "v1.2", "-o", archive)
    old = tracevic.check("main", demo, tree=archive)
    assert (old.tree.status, old.tree.sites[0].path) == ("vulnerable", "record.c")
    assert has_type(old, tracevic.Check)
    assert old.render("sarif") == command("check", "main", "-C", demo, "--tree", archive, "--format=sarif", status=3)
    assert tracevic.check("main", demo, tree=demo).tree.status == "fixed"


def test_a_fix_need_not_be_a_commit(own_demo: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    expected = tracevic.find("main", own_demo).selected
    patch = git(own_demo, "format-patch", "-1", "--stdout") + "\n"
    git(own_demo, "reset", "--soft", "HEAD~")
    monkeypatch.chdir(own_demo)
    for keywords in ({"patch": patch}, {"patch": patch.encode()}, {"staged": True}, {"worktree": True}):
        found = tracevic.find(**keywords)
        assert (found.fix, found.selected) == (None, expected)


def test_later_calls_see_new_commits_and_tags(own_demo: Path) -> None:
    assert "v2.1.1" not in tracevic.affected("main", own_demo).affected
    git(own_demo, "tag", "v2.1.1", "main~")
    git(own_demo, "commit", "--amend", "-m", "Mend the overflow")
    impact = tracevic.affected("main", own_demo)
    assert impact.fix == git(own_demo, "rev-parse", "main")
    assert "v2.1.1" in impact.affected


def test_a_result_outlives_its_open_fix(own_demo: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    expected = command("find", "main", "-C", own_demo, "--format=html")
    monkeypatch.chdir(own_demo)
    saved = pickle.dumps(tracevic.find("main"))
    monkeypatch.chdir("/")
    tracevic.close()
    assert pickle.loads(saved).render("html") == expected

    tracevic.close()
    git(own_demo, "reset", "--hard", "HEAD~")
    assert pickle.loads(saved).ranking[0].subject == CAUSE
    with pytest.raises(tracevic.Failure, match="the fix has changed"):
        pickle.loads(saved).render("html")


def test_pandas_takes_any_list_of_records(demo: Path) -> None:
    impact = tracevic.affected("main", demo, explain=True)
    assert pandas.DataFrame(impact.ranking).subject[0] == CAUSE
    tags = pandas.DataFrame(impact.releases.tags)
    assert set(tags[tags.status == "affected"]["name"]) == set(impact.affected)


def test_errors_have_types_and_hints(demo: Path) -> None:
    with pytest.raises(tracevic.Failure, match="names no single commit") as failure:
        tracevic.find("nothing", demo)
    assert type(failure.value) is tracevic.Failure
    assert "git fetch" in pickle.loads(pickle.dumps(failure.value)).hint
    for keywords in ({"method": "guess"}, {"kind": "typo"}, {"top": -1}, {"jobs": 2**70}, {"base": "a\0b"}):
        with pytest.raises(tracevic.InvalidRequest):
            tracevic.find("main", demo, **keywords)
    with pytest.raises(tracevic.InvalidRequest, match="'pdf' is no format"):
        tracevic.find("main", demo).render("pdf")
    for keywords in ({"top": "5"}, {"staged": "no"}, {"paths": [1]}, {"blind": True}, {"tpo": 1}):
        with pytest.raises(TypeError, match=next(iter(keywords))):
            tracevic.find("main", demo, **keywords)


@pytest.mark.parametrize("function", [tracevic.find, tracevic.affected, tracevic.dossier, tracevic.batch])
def test_each_declared_keyword_is_read(function: types.FunctionType) -> None:
    (declared,) = typing.get_args(typing.get_type_hints(function)["options"])
    assert declared.__module__ == options.__name__
    for keyword in typing.get_type_hints(declared):
        with pytest.raises(TypeError, match=f"`{keyword}` must be"):
            function("fix", "folder", **{keyword: object()})
