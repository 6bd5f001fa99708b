"""Finds the commit that introduced a vulnerability, from the change that fixed it.

    found = tracevic.find("fb4415d8aee6", "curl")
    print(found.selected, found.ranking[0].probability)

`fix` is a revision, a range, a link, or the path of a patch or an advisory; a list is one fix in parts. `repo` is the
repository, or a folder in it. `tracevic.options` lists the keywords, and `tracevic.results` the members of the results.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from tracevic import _native
from tracevic._native import Batch
from tracevic.errors import Cancelled, Failure, InvalidRequest
from tracevic.options import AffectedOptions, BatchOptions, DossierOptions, FindOptions, FixOptions, Path
from tracevic.results import CaseResult, Check, Dossier, Findings, Impact

__all__ = [
    "Batch",
    "Cancelled",
    "CaseResult",
    "Check",
    "Dossier",
    "Failure",
    "Findings",
    "Impact",
    "InvalidRequest",
    "affected",
    "batch",
    "check",
    "close",
    "dossier",
    "find",
]
__version__ = _native.version

Fix = Path | Sequence[Path]


def find(fix: Fix = (), repo: Path = "", **options: Unpack[FindOptions]) -> Findings:
    """Ranks the commits that may have introduced what the fix repairs.

    Common keywords: `top=10`, `kind="bug"`, `method="r-szz"`, `patch=text`, `staged=True`, `trace=text`.
    """
    return _native.ask("find", Findings, {"fix": fix, "repo": repo, **options})


def affected(fix: Fix = (), repo: Path = "", **options: Unpack[AffectedOptions]) -> Impact:
    """Lists the releases and branches that have the flaw and lack the fix.

    Common keywords: `introduced=commit`, `explain=True`, `fixed_in=version`, and `id=` for a record.
    """
    return _native.ask("affected", Impact, {"fix": fix, "repo": repo, **options})


def check(fix: Fix = (), repo: Path = "", *, tree: Path, **options: Unpack[FixOptions]) -> Check:
    """Says whether `tree`, a folder or an archive, has the flaw that the fix repairs."""
    return _native.ask("check", Check, {"fix": fix, "repo": repo, "tree": tree, **options})


def dossier(fix: Fix = (), repo: Path = "", **options: Unpack[DossierOptions]) -> Dossier:
    """Gathers all that a person or a model needs to check the answer.

    `blind=True` leaves out what the fix's message says about the answer.
    """
    return _native.ask("dossier", Dossier, {"fix": fix, "repo": repo, **options})


def batch(cases: Path | Iterable[Any], repos: Path, **options: Unpack[BatchOptions]) -> Batch:
    """Analyses many fixes in parallel, and yields a CaseResult for each, in their order.

    `cases` is a case file, a DataFrame, or dicts such as `{"repo": "curl", "fix": "fb4415d8aee6"}`. `repos` is the
    folder that holds their repositories. A case that fails has an `error`, and the others go on. With `output=path`,
    the results go to that file first, so an interrupted run can be continued, and are yielded at the end.
    """
    return Batch({"cases": cases, "repos": repos, **options})


def close() -> None:
    """Closes the repositories that earlier calls left open. Results stay usable."""
    _native.close()
