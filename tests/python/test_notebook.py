"""The page as a notebook shows it."""

import os
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support import git, output_of

import tracevic

MARKUP = """"'></iframe></script><img src=x onerror="parent.document.title='x'">{0}&amp;"""


class Elements(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.found: list[tuple[str, dict]] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list) -> None:
        self.found.append((tag, dict(attrs)))


@pytest.fixture
def found(own_demo: Path) -> tracevic.Findings:
    git(own_demo, "commit", "--amend", "-m", MARKUP)
    return tracevic.find("main", own_demo)


def test_the_display_is_one_sandboxed_frame_that_holds_the_page(found: tracevic.Findings) -> None:
    ((tag, frame),) = Elements(found._repr_html_()).found
    assert tag == "iframe"
    assert "allow-same-origin" not in frame["sandbox"]
    assert frame["srcdoc"] == found.render("html")
    assert "img" not in dict(Elements(frame["srcdoc"]).found)


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium is on PATH")
def test_the_page_is_drawn_in_its_frame_and_markup_stays_text(found: tracevic.Findings, tmp_path: Path) -> None:
    # The frame is closed to the notebook, so a script that is added to the page sends out what it shows.
    tell = "<script>parent.postMessage([document.images.length, document.body.innerText], '*')</script>"
    listen = "<script>onmessage = event => document.body.setAttribute('data-seen', event.data)</script>"
    notebook = tmp_path / "notebook.html"
    notebook.write_text(listen + found._repr_html_().replace("&lt;/body&gt;", tell), encoding="utf-8-sig")
    options = ["--headless", "--dump-dom", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += [f"--user-data-dir={tmp_path}/profile", "--virtual-time-budget=10000"]
    options += ["--no-sandbox"] if os.geteuid() == 0 else []
    seen = dict(Elements(output_of("chromium", *options, notebook.as_uri())).found)["body"]["data-seen"]
    assert seen.startswith("0,")
    assert MARKUP in seen


def test_bytes_that_are_not_utf8_are_replaced(own_demo: Path) -> None:
    source = own_demo / "record.c"
    source.write_bytes(source.read_bytes().replace(b"(name_len + 1);", b"(name_len + 2); /* caf\xe9 */"))
    folder = own_demo.rename(own_demo.with_name(os.fsdecode(b"caf\xe9")))
    dossier = tracevic.dossier(repo=folder, worktree=True)
    assert "caf\ufffd" in repr(dossier.fix)
    assert "caf\ufffd" in str(dossier)
