// The release lines, each as runs of tags with one verdict.

function runsOf(tags) {
  const runs = [];
  for (const tag of tags) {
    if (runs.at(-1)?.[0].status === tag.status) runs.at(-1).push(tag);
    else runs.push([tag]);
  }
  return runs;
}

function releaseLine(tags, explain) {
  return html("div", { class: "release-line" }, runsOf(tags).map((run) =>
    html("button", { class: `run ${run[0].status}`, onclick: () => explain(run) },
      html("b", {}, run[0].name, run.length > 1 && ` to ${run.at(-1).name}`), ` ${run[0].status}`)));
}

function drawReleases(releases) {
  const reasons = html("div", { id: "release-reasons", "aria-live": "polite" });
  const explain = (run) => reasons.replaceChildren(list([...new Set(run.map((tag) => tag.reason))].map((reason) =>
    [run.filter((tag) => tag.reason === reason).map((tag) => tag.name).join(", "), faint(": ", reason)])));
  const isAffected = (tags) => tags.some((tag) => tag.status === "affected");
  const others = releases.lines.filter((tags) => !isAffected(tags));
  const part = (title, items, content) => items.length > 0 && [html("h3", {}, title), content];
  const commits = (items, lead) => list(items.map((item) => [commitName(item.commit), faint(lead, item.text)]));
  add("releases",
    html("p", {}, "If introduced by ", releases.introduced.map((id, i) => [i > 0 ? "or " : "", shortId(id), " "]),
      faint(`(${releases.source}). Choose a range to see its reasons.`)),
    releases.lines.filter(isAffected).map((tags) => releaseLine(tags, explain)),
    others.length === releases.lines.length && html("p", {}, html("b", {}, "No release was affected.")),
    others.length > 0 && html("details", {}, html("summary", {}, `Lines with no affected release (${others.length})`),
      others.map((tags) => releaseLine(tags, explain))),
    reasons,
    part("Unfixed branches", releases.unfixed, html("p", {}, releases.unfixed.join(", "))),
    part("Backports and reverts", releases.turns, commits(releases.turns, ": ")),
    part("In doubt", releases.doubts, commits(releases.doubts, ": if this is the cause, ")));
}
