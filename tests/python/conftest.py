import json
from pathlib import Path

import pytest
from support import git, make_demo


@pytest.fixture(scope="session")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Two repositories that no test changes."""
    folder = tmp_path_factory.mktemp("corpus")
    for name in ("demo", "other"):
        make_demo(folder / name)
    return folder


@pytest.fixture
def demo(corpus: Path) -> Path:
    return corpus / "demo"


@pytest.fixture
def own_demo(tmp_path: Path) -> Path:
    return make_demo(tmp_path / "demo")


@pytest.fixture
def cases(corpus: Path, tmp_path: Path) -> Path:
    """Eight cases that take turns between the repositories."""
    fixes = git(corpus / "demo", "rev-list", "-4", "--all", "--", "record.c").split()
    lines = [json.dumps({"repo": repo, "fix": fix}) + "\n" for fix in fixes for repo in ("demo", "other")]
    (tmp_path / "cases.jsonl").write_text("".join(lines))
    return tmp_path / "cases.jsonl"
