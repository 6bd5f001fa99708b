"""Threads, Ctrl-C, fork and exit. A reviewer that waits on a pipe holds the work at a known point, without a clock."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import CAUSE, make_demo, output_of

import tracevic


@pytest.fixture
def pipe(tmp_path: Path) -> Path:
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def start(script: str, folder: Path, pipe: Path) -> subprocess.Popen[str]:
    """In a process group of its own, as a shell would start it."""
    start = "import signal, tracevic; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    start += f"waits = dict(reviewer='exec cat {pipe}', review_below=100)\n"
    return subprocess.Popen(
        [sys.executable, "-c", start + script], cwd=folder, text=True, stdout=-1, stderr=-1, process_group=0
    )


def test_other_threads_run_during_a_call(demo: Path, pipe: Path) -> None:
    with ThreadPoolExecutor() as pool:
        held = pool.submit(tracevic.find, "main", demo, reviewer=f"cat {pipe}", review_below=100)
        with pipe.open("w") as reply:
            others = list(pool.map(lambda fix: tracevic.find(fix, demo), ["main", "stable-1.3~"] * 4))
            assert not held.done()
            reply.write(f'{{"commit": "{others[0].selected[0]}", "reason": "from this thread"}}')
        assert held.result().review.reason == "from this thread"
    assert {found.ranking[0].subject for found in others} == {CAUSE}


@pytest.mark.parametrize(
    "call",
    ["tracevic.find('main', 'demo', **waits)", "list(tracevic.batch([{'repo': 'demo', 'fix': 'main'}], '.', **waits))"],
)
def test_ctrl_c_stops_a_call_and_the_next_one_works(corpus: Path, pipe: Path, call: str) -> None:
    script = f"""
tracevic.find('main', 'demo')
try:
    {call}
except KeyboardInterrupt:
    print(tracevic.find('stable-1.3~', 'demo').ranking[0].subject)
"""
    python = start(script, corpus, pipe)
    with pipe.open("wb", buffering=0) as reviewer:
        os.killpg(python.pid, signal.SIGINT)  # As from a terminal or a notebook: every git gets it too.
        assert python.communicate() == (CAUSE + "\n", "")
        with pytest.raises(BrokenPipeError):
            reviewer.write(b"nobody reads this")


@pytest.mark.parametrize(
    "work",
    [
        "results = tracevic.batch([{'repo': 'demo', 'fix': 'main'}], '.', **waits)",
        "import threading; threading.Thread(None, tracevic.find, None, ['main', 'demo'], waits, daemon=True).start()",
    ],
)
def test_python_exits_in_the_midst_of_work_and_leaves_no_process(corpus: Path, pipe: Path, work: str) -> None:
    python = start(f"{work}\nimport os; os.open('{pipe}', os.O_WRONLY)", corpus, pipe)
    assert (python.communicate(), python.returncode) == (("", ""), 0)
    with pytest.raises(ProcessLookupError):
        os.killpg(python.pid, 0)


def test_forked_workers_have_their_own_git(corpus: Path) -> None:
    script = """
import multiprocessing, tracevic
fixes = ['main', 'stable-1.3~'] * 4
before = [tracevic.find(fix) for fix in fixes]
with multiprocessing.get_context('fork').Pool(2) as pool:
    forked = pool.map(tracevic.find, fixes)
print(before == forked == [tracevic.find(fix) for fix in fixes], forked[0].render('html') == before[0].render('html'))
"""
    assert output_of(sys.executable, "-c", script, cwd=corpus / "demo") == "True True\n"


def test_kept_results_do_not_keep_repositories_open(tmp_path: Path) -> None:
    def open_files() -> int:
        return len(os.listdir("/proc/self/fd"))

    tracevic.close()
    at_first = open_files()
    demo = make_demo(tmp_path / "demo")
    kept, counts = [], []
    for number in range(36):
        (tmp_path / str(number)).symlink_to(demo)
        kept.append(tracevic.find("main", tmp_path / str(number), jobs=1, cache_dir=""))
        counts.append(open_files())
    assert counts[35] == counts[17] > at_first
    tracevic.close()
    assert open_files() == at_first
