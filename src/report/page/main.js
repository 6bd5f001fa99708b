// The verdict, the fix, and the panel that shows the chosen commit.

const byline = (id) =>
  html("p", { class: "faint" }, idText(id), [data.commits[id].author, data.commits[id].day].map((text) => id && ` · ${text}`));
const message = (id) => html("details", { class: "message" }, html("summary", {}, "Message"),
  html("pre", {}, data.commits[id].message), data.commits[id].cut && html("p", { class: "cut" }, "The rest of the message is not shown."));
const trailer = (id) => html("pre", { class: "trailer" }, data.commits[id].trailer);

function candidateRow({ commit, percent, probability }) {
  return chooser({ commit }, { class: "candidate" }, html("b", {}, percent),
    html("span", { class: "bar" }, html("span", { style: `width: ${100 * (probability ?? 0)}%` })),
    html("code", {}, commit.slice(0, 12)), html("span", { class: "subject" }, data.commits[commit].subject));
}

function drawVerdict() {
  const answer = candidateOf(data.selected[0]);
  const review = data.review?.status === "answered" && data.review;
  const verdict = answer
    ? [html("h2", {}, data.verdict, !review && answer.percent && ` · ${answer.percent}`),
       html("h1", {}, data.commits[answer.commit].subject), byline(answer.commit), review && html("p", {}, review.reason)]
    : html("h1", {}, data.verdict);
  const declared = data.declared.map(({ commit }) => html("p", {}, "The fix's message names ", commitName(commit),
    faint(data.selected.includes(commit) ? ", which agrees." : ", another commit.", " The ranking was made without it.")));
  add("verdict",
    html("div", {}, verdict, html("div", { id: "trailers" }), declared,
      data.notes.map((note) => html("p", { class: "warning" }, "Note: ", note))),
    data.candidates.length > 0 && [html("h3", {}, "The ranker's candidates"), data.candidates.map(candidateRow),
      data.none && html("p", { class: "faint" }, data.none, " none of the commits that were compared")]);
  choiceListeners.push(() => replace("trailers", choice.isOwn && !data.selected.includes(choice.commit)
    ? [faint("For your choice:"), trailer(choice.commit)] : data.selected.map(trailer)));
}

function drawFix() {
  const badge = (file) => (number) => {
    const line = data.lines.findIndex((one) => one.path === file.path && one.line === number);
    const label = `Root-cause line ${line + 1}, score ${data.lines[line]?.score.toFixed(2)}`;
    return line >= 0 && chooser({ line }, { class: "rank", title: label, "aria-label": label }, String(line + 1));
  };
  const ids = data.fix.map((part) => part.commit ?? "");
  add("fix", ids.map((id) => [html("b", {}, data.commits[id].subject), byline(id), message(id)]),
    scroller("The fix's diff", data.fix.map((part) => changeView(part, badge))),
    data.sites.length > 0 && [html("h3", {}, "Sites"), html("ol", {}, data.sites.map((site) =>
      html("li", {}, faint(`${site.kind} at ${site.path}:${site.line} `), html("code", {}, site.operation),
        list(site.operands.map((operand) => html("code", { class: "faint" }, operand)))))),
      data.sites_cut > 0 && html("p", { class: "cut" }, `${data.sites_cut} more sites are not shown.`)]);
  // Each function is there whole, so the first change may be far down.
  const box = document.querySelector("#fix .scroll");
  const first = box.querySelector(".added, .removed");
  if (first) box.scrollTop = first.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3;
}

function drawLeads() {
  const part = (title, leads) => leads.length > 0 && html("details", {}, html("summary", {}, `${title} (${leads.length})`),
    list(leads.map((lead) => [faint(data.commits[lead.commit].day, " "), commitName(lead.commit), lead.why && faint(": ", lead.why)])));
  add("leads", part("Origins of the names and files involved", data.origins), part("Further candidates", data.further));
}

// Where a step took the line from, if that is another place.
function sourceOf(line, step) {
  const older = line.steps[line.steps.indexOf(step) + 1];
  if (older && older.path !== step.path) return ` from ${older.path}`;
  return older && step.kind === "moved" ? ` within this file; ${older.commit.slice(0, 12)} had left it at line ${older.line}` : "";
}

function stepView(line, step) {
  const rows = [["-", 0, 0, step.before], ["+", 0, step.line, step.after]].filter((row) => row[3]);
  return html("div", { id: "step" },
    html("h3", {}, `Line ${choice.line + 1}: ${step.kind}${sourceOf(line, step)}`, !step.sure && faint(" (perhaps another line)")),
    diffView({ path: step.path, hunks: [{ rows }] }));
}

// The hunks that bear most on the flaw come first, and the rest on request.
function candidateDiff(candidate) {
  const central = candidate.files.map(({ path, old_path, hunks }) => ({ path, old_path, hunks: hunks.filter((hunk) => hunk.central) }));
  return [central.filter((file) => file.hunks.length > 0).map((file) => diffView(file)),
    html("details", {}, html("summary", {}, "More of its diff"), changeView(candidate))];
}

function drawCommit() {
  const id = choice.commit;
  const candidate = candidateOf(id);
  const line = data.lines[choice.line];
  const step = stepOf(line, id);
  const states = candidate?.states.map(({ site, before, after }) =>
    `site ${site + 1} ${before === after ? `is ${after} before and after it` : `goes from ${before} to ${after}`}`);
  replace("commit-body", html("b", {}, data.commits[id].subject), byline(id), message(id), step && stepView(line, step),
    html("h3", {}, "If this is the cause"), trailer(id), releasesInBrief(id),
    html("h3", {}, "Evidence", candidate?.percent && faint(` (${candidate.percent})`)),
    candidate ? list([...candidate.evidence, ...states]) : html("p", { class: "faint" }, "It is not among the listed candidates."),
    candidate && [html("h3", {}, "From its diff"), candidateDiff(candidate)]);
  document.getElementById("commit").scrollTop = 0;
}

function drawPage() {
  document.title = `tracevic: ${data.commits[data.fix[0].commit ?? ""].subject}`;
  choice.commit = data.selected[0] ?? data.candidates[0]?.commit ?? data.lines[0]?.steps[0]?.commit;
  choice.line = Math.max(0, data.lines.findIndex((line) => stepOf(line, choice.commit)));
  const show = (id, has, draw) => (has ? draw() : (document.getElementById(id).hidden = true));
  drawVerdict();
  show("commit", choice.commit, () => choiceListeners.push(drawCommit));
  drawFix();
  show("chains", data.lines.length > 0, drawChains);
  show("releases", data.impact, drawReleases);
  show("leads", data.origins.length + data.further.length > 0, drawLeads);
  show("graph", data.lines[0]?.graph, () => choiceListeners.push(drawGraph));
  document.getElementById("close").addEventListener("click", () => document.body.classList.remove("panel-open"));
  redraw();
}

drawPage();
