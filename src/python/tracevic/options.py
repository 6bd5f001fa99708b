"""The keywords of each function. Unless a comment says more, each is the command's option of the same name."""

import os
from collections.abc import Sequence
from typing import Literal, TypedDict

Path = str | os.PathLike[str]
Texts = str | Sequence[str]


class RunOptions(TypedDict, total=False):
    jobs: int | None
    cache_dir: Path | None  # Where indexes are kept. The default is the command's folder; "" keeps none.


class FixOptions(RunOptions, total=False):
    patch: str | bytes | None  # The text of a patch or a mail, which is the fix.
    staged: bool
    worktree: bool
    base: str | None
    paths: Texts | None  # --path
    advisories: Path | None


class ModelOptions(TypedDict, total=False):
    kind: Literal["vulnerability", "bug"]
    model: Path | None


class TraceOptions(FixOptions, ModelOptions, total=False):
    trace: str | bytes | None  # The text of a stack trace.


class ReviewOptions(TypedDict, total=False):
    top: int
    reviewer: str | None
    review_below: int
    review_timeout: int


class FindOptions(TraceOptions, ReviewOptions, total=False):
    method: str


class AffectedOptions(TraceOptions, ReviewOptions, total=False):
    introduced: Texts | None
    explain: bool
    tags: Texts | None
    fixed_in: Texts | None
    # The rest are for the formats that are records.
    id: str | None
    aliases: Texts | None  # --alias
    summary: str | None
    description: str | None
    references: Texts | None  # --reference
    package: str | None
    vendor: str | None
    product: str | None
    org: str | None
    url: str | None
    branches: Texts | None
    modified: int | None  # An OSV record's time, in seconds since 1970. The default is now.


class DossierOptions(TraceOptions, total=False):
    blind: bool


class BatchOptions(RunOptions, ModelOptions, ReviewOptions, total=False):
    method: str
    clone: bool
    output: Path | None
    shard: str
    affected: bool
    tree: Path | None
    issue_date_filter: bool
