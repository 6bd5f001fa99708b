"""Many fixes: from Python, over Dask, and with GNU parallel."""

import json
import os
import sys
from pathlib import Path

import pandas
import pytest
from distributed import LocalCluster
from support import CAUSE, FRESH, ROOT, blocks_of, command, output_of

import tracevic


def test_results_are_the_commands(cases: Path, corpus: Path) -> None:
    lines = command("batch", cases, "--repos", corpus, "--affected", "--top=2", "--tree", corpus / "demo")
    results = list(tracevic.batch(cases, corpus, affected=True, top=2, tree=corpus / "demo"))
    assert len(results) == 8
    assert results == [json.loads(line) for line in lines.splitlines()]
    assert results[0].ranking[0].subject == CAUSE
    assert results[0].row()["tree"] == "fixed"


@pytest.mark.parametrize("form", [iter, pandas.DataFrame])
def test_cases_may_be_values_and_a_bad_one_fails_alone(corpus: Path, form: type) -> None:
    cases = [{"id": "good", "repo": "demo", "fix": "main", "kind": "bug"}, {"id": "bad", "repo": "demo"}]
    table = pandas.DataFrame(result.row() for result in tracevic.batch(form(cases), corpus)).set_index("id")
    assert table.subject["good"] == CAUSE
    assert 0 < table.probability["good"] <= 1
    assert list(table.error.isna()) == [True, False]
    assert "no `fix`" in table.error["bad"]


def test_more_cases_than_wait_unread_come_in_order(corpus: Path) -> None:
    cases = [{"id": number, "repo": "demo", "fix": "main"} for number in range(200)]
    assert [result.id for result in tracevic.batch(cases, corpus, method="b-szz")] == list(range(200))
    assert list(tracevic.batch([], corpus)) == []


def test_an_output_file_is_continued(cases: Path, corpus: Path, caplog: pytest.LogCaptureFixture) -> None:
    whole = command("batch", cases, "--repos", corpus)
    output = cases.with_name("results.jsonl")
    output.write_text(whole[: whole.index("\n") + 20])
    assert list(tracevic.batch(cases, corpus, output=output)) == [json.loads(line) for line in whole.splitlines()]
    assert output.read_text() == whole
    assert "already holds 1 of the 8 results" in caplog.text


def test_what_stops_the_whole_run_is_raised(cases: Path, corpus: Path) -> None:
    with pytest.raises(tracevic.Failure, match="names no folder"):
        next(tracevic.batch(cases, corpus / "missing"))
    with tracevic.batch(cases, corpus) as results:
        assert next(results).repo == "demo"
    with pytest.raises(tracevic.Cancelled):
        next(results)


def test_the_dask_example_gives_the_commands_file(cases: Path, corpus: Path) -> None:
    results = cases.with_name("results.jsonl")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        arguments = [cases, corpus, results, "--shards=3", "--scheduler", cluster.scheduler_address]
        assert "8 results" in output_of(sys.executable, ROOT / "examples/dask_batch.py", *arguments)
        assert cluster.scheduler.n_tasks == 3
    assert results.read_text() == command("batch", cases, "--repos", corpus)


def test_the_manuals_gnu_parallel_example_gives_the_commands_file(cases: Path, corpus: Path) -> None:
    (example,) = [block for block in blocks_of("batch.md", "sh") if block.startswith("parallel ")]
    folder = cases.parent
    (folder / "corpus").symlink_to(corpus)
    output_of("sh", "-ec", example, cwd=folder, env={**os.environ, "PATH": f"{FRESH}/bin:{os.environ['PATH']}"})
    assert [len(part.read_text().splitlines()) for part in folder.glob("part-*.jsonl")] == [2, 2, 2, 2]
    assert (folder / "results.jsonl").read_text() == command("batch", cases, "--repos", corpus)
