"""The types of the results. Each is a dict that holds the command's JSON, and whose members are also attributes.

A member that is not declared here is still in the dict, and is still an attribute. To give it a type, add its line.
"""

from typing import TYPE_CHECKING, Any, Literal

from tracevic import _native

State = Literal["vulnerable", "unknown", "fixed", "absent"]


class Record(dict[str, Any]):
    """A JSON object. A declared member that the JSON leaves out is None as an attribute."""

    if not TYPE_CHECKING:  # Hidden from type checkers, so that they report a misspelt member.

        def __getattr__(self, name: str) -> object:
            return _native.member(self, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Result(Record):
    """The answer for one fix. `print` shows what the command would."""

    def render(self, format: str) -> str:
        """What the command prints with this `--format`."""
        return _native.render(self, format)

    def __str__(self) -> str:
        return self.render("text")


# find


class Reason(Record):
    kind: str
    text: str
    path: str | None
    line: int | None
    before: str | None  # The code that shows it, as the commit found it.
    after: str | None


class OriginSite(Record):
    path: str
    line: int
    function: str


class Origin(Record):
    commit: str
    role: Literal["inducing", "latent", "trigger"]
    sites: list[OriginSite]


class Candidate(Record):
    commit: str
    probability: float | None  # Only the network gives probabilities.
    subject: str
    date: str
    evidence: list[Reason]


class Step(Record):
    commit: str
    step: str


class TracedLine(Record):
    path: str
    line: int
    text: str
    score: float
    role: str
    chain: list[Step]  # Newest first.


class Review(Record):
    status: Literal["answered", "skipped", "failed"]
    commit: str | None
    confidence: float | None
    reason: str | None
    error: str | None
    runs: int
    ranker_selected: list[str]


class Ranking(Record):
    """The members that `find`, `affected` and `batch` share."""

    fix: str | None  # None for a fix that is no commit.
    fix_parts: list[str | None] | None
    ranking: list[Candidate]  # Likeliest first.
    none_of_these: float | None
    selected: list[str]  # The answer: usually one commit.
    origins: list[Origin]  # The commit that each site of the flaw comes from.
    declared: list[str]  # The commits that the fix's message names.
    root_cause_lines: list[TracedLine]
    notes: list[str]  # Anything that limited the analysis.
    review: Review | None


class Findings(Ranking, Result):
    """The formats are "text", "json" and "html". A notebook shows the page."""

    def _repr_html_(self) -> str:
        return _native.framed(self.render("html"))


# affected


class Versions(Record):
    first_affected: str
    last_affected: str
    first_fixed: str | None


class Package(Record):
    ecosystem: str
    name: str


class Range(Versions):
    """Affected releases in a row, named by their tags."""

    versions: Versions
    text: str
    probability: float | None
    packages: list[Package] | None


class Event(Record):
    commit: str
    change: Literal["fix", "flaw"]
    effect: Literal["adds", "removes"]
    basis: str


class Doubt(Record):
    commit: str
    probability: float
    also_affected: list[str]
    not_affected: list[str]


class Verdict(Record):
    name: str
    status: Literal["unaffected", "affected", "fixed", "unknown"]
    reason: str
    version: str | None
    probability: float | None


class Releases(Record):
    introduced: list[str]
    source: Literal["given", "trailer", "ranker"]
    ranges: list[Range]
    unfixed_branches: list[str]
    unknown_branches: list[str]
    commits: list[Event]
    in_doubt: list[Doubt]
    notes: list[str]
    tags: list[Verdict] | None  # These two need `explain=True`.
    branches: list[Verdict] | None


class Impact(Ranking, Result):
    """The formats are "text", "json", "osv", "cve" and "cve-record"."""

    affected: list[str]
    unknown: list[str]  # The tags that could not be decided, and may be affected.
    releases: Releases


# check


class Line(Record):
    line: int
    text: str


class Repair(Record):
    path: str
    function: str
    kind: str
    removed: list[Line]
    added: list[Line]


class TreeSite(Record):
    path: str
    line: int
    status: State
    function: str
    lines: list[Line]
    repair: Repair


class Tree(Record):
    status: State  # The worst of any site.
    sites: list[TreeSite]


class Check(Result):
    """The formats are "text", "json" and "sarif"."""

    fix: str | None
    tree: Tree
    notes: list[str]


# dossier


class Commit(Record):
    commit: str | None  # None for a fix that is no commit.
    subject: str
    date: str
    author: str


class Hunk(Record):
    function: str
    central: bool
    rows: list[list[Any]]  # Each is a sign, the old and the new line number, and the text.


class File(Record):
    path: str
    old_path: str | None
    new: bool
    hunks: list[Hunk]
    lines_cut: int


class Change(Commit):
    message: str
    message_cut: bool
    files: list[File]
    other_files: list[str]
    file_count: int


class Site(Record):
    path: str
    line: int
    function: str
    kind: str
    operation: str
    operands: list[str]


class Transition(Record):
    site: int  # Its place in the dossier's `sites`.
    before: State
    after: State


class CandidateChange(Change):
    probability: float | None
    evidence: list[str]
    summary: str
    states: list[Transition]
    releases: int
    first_release: str | None


class ChainStep(Commit):
    step: str
    path: str
    line: int
    text: str
    sure: bool


class Chain(Line):
    path: str
    score: float
    role: str
    chain: list[ChainStep]


class Lead(Commit):
    why: str
    probability: float | None


class Dossier(Result):
    """The formats are "markdown" and "json"."""

    fix: list[Change]
    declared: list[Commit]
    sites: list[Site]
    sites_cut: int
    chains: list[Chain]
    candidates: list[CandidateChange]
    origins: list[Lead]
    further: list[Lead]
    none_of_these: float | None
    notes: list[str]

    def __str__(self) -> str:
        return self.render("markdown")


# batch


class CaseResult(Ranking):
    """If `error` is set, every other attribute but `id` is None."""

    id: str | int
    error: str | None
    repo: str
    settings: Record
    affected: list[str] | None  # These three need `affected=True`.
    unknown: list[str] | None
    releases: Releases | None
    tree: Tree | None  # This needs `tree=`.

    def row(self) -> dict[str, Any]:
        """One row of a table, with the first candidate's commit, probability, subject and date."""
        return _native.row(self)
