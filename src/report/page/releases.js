// The releases if the chosen commit is the cause: each release line as runs of tags with one verdict.

// Until the reader chooses a commit, they are as `affected` judges them.
const chosenImpact = () => (choice.isOwn ? candidateOf(choice.commit)?.impact : data.impact);
const spanOf = (run) => run[0].name + (run.length > 1 ? ` to ${run.at(-1).name}` : "");
const howToJudge = (id) => ["For its releases, run ", html("code", {}, `tracevic affected FIX --introduced ${id}`)];

function runsOf(tags, keyOf = (tag) => tag.status) {
  const runs = [];
  for (const tag of tags) {
    if (runs.length > 0 && keyOf(runs.at(-1)[0]) === keyOf(tag)) runs.at(-1).push(tag);
    else runs.push([tag]);
  }
  return runs;
}

// All the tags that pass a test, as ranges.
const rangesOf = (impact, passes) =>
  impact.lines.flatMap((tags) => runsOf(tags, passes)).filter((run) => passes(run[0])).map(spanOf).join(", ");

function releasesInBrief(id) {
  const impact = candidateOf(id)?.impact;
  if (!impact) return html("p", { class: "faint" }, howToJudge(id));
  const unknown = rangesOf(impact, (tag) => tag.status === "unknown");
  return html("p", { id: "in-brief" }, "Affected: ", rangesOf(impact, (tag) => tag.status === "affected") || "no release",
    unknown && `. Not decided: ${unknown}`);
}

// A range's reasons open right below its line.
function releaseLine(tags) {
  const reasons = html("div", { class: "reasons", "aria-live": "polite" });
  const explain = (run) => {
    reasons.replaceChildren(list(runsOf(run, (tag) => tag.reason).map((alike) => [spanOf(alike), faint(": ", alike[0].reason)])));
    reasons.scrollIntoView({ block: "nearest" });
  };
  return [html("div", { class: "release-line" }, runsOf(tags).map((run) =>
    html("button", { class: `run ${run[0].status}`, onclick: () => explain(run) }, html("b", {}, spanOf(run)), ` ${run[0].status}`))),
    reasons];
}

// A tag's verdict under the choice, and under each candidate. Dots, dashes and underscores count as the same.
function lookUpTag() {
  const kMostFound = 8;
  const plain = (name) => name.trim().toLowerCase().replace(/[-_]/g, ".");
  const wanted = plain(document.getElementById("tag").value);
  const tags = wanted ? (chosenImpact() ?? data.impact).lines.flat() : [];
  const exact = tags.filter((tag) => plain(tag.name) === wanted);
  const found = exact.length > 0 ? exact : tags.filter((tag) => plain(tag.name).includes(wanted));
  const statusIn = (impact, name) => impact?.lines.flat().find((tag) => tag.name === name)?.status ?? "not judged";
  replace("tag-result", wanted && found.length === 0 && html("p", {}, "No release has such a name."),
    found.slice(0, kMostFound).map((tag) => html("p", {}, html("b", {}, tag.name),
      chosenImpact() && [`: ${tag.status}`, faint(` (${tag.reason})`)], html("br", {}),
      faint(data.candidates.map((one) => `${statusIn(one.impact, tag.name)} if ${one.commit.slice(0, 12)}`).join("; ")))),
    found.length > kMostFound && html("p", { class: "cut" }, `${found.length - kMostFound} more match; type more of the name.`));
}

function impactView(impact) {
  const needsAttention = (tags) => tags.some((tag) => tag.status === "affected" || tag.status === "unknown");
  const others = impact.lines.filter((tags) => !needsAttention(tags));
  const part = (title, items, content) => items.length > 0 && [html("h3", {}, title), content];
  const among = (names, text) => names.length > 0 && ` ${rangesOf(impact, (tag) => names.includes(tag.name))} ${text}.`;
  return [
    html("p", {}, "If introduced by ", impact.introduced.map((id, i) => [i > 0 ? "or " : "", shortId(id), " "]),
      faint(`(${choice.isOwn ? "your choice" : impact.source}). Choose a range to see its reasons.`)),
    impact.lines.filter(needsAttention).map(releaseLine),
    others.length === impact.lines.length && html("p", {}, html("b", {}, "No release was affected.")),
    others.length > 0 && html("details", {}, html("summary", {}, `Lines with no affected release (${others.length})`),
      others.map(releaseLine)),
    part("Unfixed branches", impact.unfixed, html("p", {}, impact.unfixed.join(", "))),
    part("Backports and reverts", impact.events, list(impact.events.map((it) => [commitName(it.commit), faint(": ", it.text)]))),
    part("In doubt", impact.doubts, list(impact.doubts.map((it) => [commitName(it.commit),
      faint(": if this is the cause,", among(it.more, "would be affected too"), among(it.fewer, "would not be affected"))]))),
    impact.notes.map((note) => html("p", { class: "warning" }, "Note: ", note))];
}

function drawReleases() {
  document.getElementById("tag").addEventListener("input", () => {
    lookUpTag();
    document.getElementById("tag-result").scrollIntoView({ block: "nearest" });
  });
  choiceListeners.push(lookUpTag, () =>
    replace("releases-body", chosenImpact() ? impactView(chosenImpact()) : html("p", {}, howToJudge(choice.commit))));
}
