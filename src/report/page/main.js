// The verdict, the fix and the chosen commit.

const byline = (id) => html("p", { class: "faint" }, shortId(id), ` · ${data.commits[id].author} · ${data.commits[id].day}`);
const message = (id) => html("details", {}, html("summary", {}, "Message"), html("pre", {}, data.commits[id].message));

function candidateRow({ commit, percent, probability }) {
  const line = Math.max(0, data.lines.findIndex((one) => stepOf(one, commit)));
  const button = chooser({ commit }, { class: "candidate" }, html("b", {}, percent),
    html("span", { class: "bar" }, html("span", { style: `width: ${100 * probability}%` })),
    shortId(commit), html("span", { class: "clip" }, data.commits[commit].subject));
  return fill(button, { onclick: () => stepOf(data.lines[choice.line], commit) || choose({ line }) }, []);
}

function drawVerdict() {
  const answer = candidateOf(data.selected[0]);
  const verdict = answer
    ? [html("h2", {}, data.verdict, answer.percent && ` · ${answer.percent}`),
       html("h1", {}, data.commits[answer.commit].subject), byline(answer.commit),
       data.selected.map((id) => html("pre", { class: "trailer" }, candidateOf(id)?.trailer))]
    : html("h1", {}, data.verdict);
  const declared = data.declared.map((id) => html("p", {}, "The fix's message names ", commitName(id),
    faint(data.selected.includes(id) ? ", which agrees." : ", another commit.", " The ranking was made without it.")));
  add("verdict",
    html("div", {}, verdict, declared, data.notes.map((note) => html("p", { class: "warning" }, "Note: ", note))),
    data.ranking.length > 0 && html("div", {}, html("h2", {}, "Candidates"),
      html("div", { class: "scroll" }, data.ranking.map(candidateRow)),
      data.none && html("div", { class: "candidate faint" }, html("span", {}, data.none),
        html("span", { style: "grid-column: 2 / -1" }, "none of the commits that were compared"))));
}

function drawFix() {
  const badge = (file) => (number) => {
    const line = data.lines.findIndex((one) => one.path === file.path && one.line === number);
    const label = `Root-cause line ${line + 1}, score ${data.lines[line]?.score.toFixed(2)}`;
    return line >= 0 && chooser({ line }, { class: "rank", title: label, "aria-label": label }, String(line + 1));
  };
  add("fix", scroller("The fix's diff", data.fix.map(({ commit, files }) =>
    [html("b", {}, data.commits[commit].subject), byline(commit), message(commit),
     files.map((file) => diffView(file, badge(file)))])));
}

function stepView(step) {
  const rows = [["-", 0, 0, step.before], ["+", 0, step.line, step.after]].filter((row) => row[3]);
  return [html("h3", {}, `Line ${choice.line + 1}: ${step.kind}`, !step.sure && faint(" (perhaps another line)")),
    html("div", { id: "step" }, diffView({ path: step.path, rows }))];
}

function drawCommit() {
  const id = choice.commit;
  const candidate = candidateOf(id);
  const step = stepOf(data.lines[choice.line], id);
  document.getElementById("commit-body").replaceChildren(scroller("The chosen commit",
    html("b", {}, data.commits[id].subject), byline(id), message(id),
    step && stepView(step),
    html("h3", {}, "Evidence", candidate?.percent && faint(` (${candidate.percent})`)),
    candidate ? list(candidate.evidence) : html("p", { class: "faint" }, "It is not among the listed candidates."),
    candidate?.files.length > 0 && [html("h3", {}, "From its diff"), candidate.files.map((file) => diffView(file))]));
}

function drawPage() {
  document.title = `tracevic: ${data.commits[data.fix[0].commit].subject}`;
  const commit = data.selected[0] ?? data.ranking[0]?.commit ?? data.lines[0]?.steps[0]?.commit;
  const show = (id, has, draw) => (has ? draw() : (document.getElementById(id).hidden = true));
  drawVerdict();
  drawFix();
  show("commit", commit, () => choiceListeners.push(drawCommit));
  show("chains", data.lines.length > 0, drawChains);
  show("releases", data.releases, () => drawReleases(data.releases));
  show("graph", data.lines[0]?.graph, () => choiceListeners.push(drawGraph));
  choose({ commit, line: Math.max(0, data.lines.findIndex((line) => stepOf(line, commit))) });
}

drawPage();
