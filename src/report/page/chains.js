// Each traced line's chain as a timeline. The timelines share one axis, the commits from oldest to newest.

const kFirstChains = 6;

// Up and down move between chains, left and right along one.
function moveAmongSteps(event) {
  const row = event.target.closest("tr");
  const dots = [...row.querySelectorAll("button.dot")];
  const away = (dot) => Math.abs(dot.closest("td").cellIndex - event.target.closest("td").cellIndex);
  const nearestIn = (other) => [...(other?.querySelectorAll("button.dot") ?? [])].sort((a, b) => away(a) - away(b))[0];
  const moves = {
    ArrowLeft: dots[dots.indexOf(event.target) - 1],
    ArrowRight: dots[dots.indexOf(event.target) + 1],
    ArrowUp: nearestIn(row.previousElementSibling),
    ArrowDown: nearestIn(row.nextElementSibling),
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]?.focus();
  moves[event.key]?.click();
}

function chainRow(line, index, commits) {
  const first = commits.findIndex((id) => stepOf(line, id));
  const cells = commits.map((id, column) => {
    const step = stepOf(line, id);
    const label = `${step?.kind}${step ? sourceOf(line, step) : ""}: ${data.commits[id].subject}`;
    const track = first < 0 || column < first ? "" : column === first && line.complete ? "track start" : "track";
    return html("td", { class: `${track} ${data.selected.includes(id) ? "answer" : ""}` },
      step && chooser({ line: index, commit: id }, {
        class: `dot ${step.kind} ${step.carries ? "carries" : ""}`,
        title: label,
        "aria-label": label,
        onkeydown: moveAmongSteps,
      }));
  });
  const name = chooser({ line: index }, { class: "traced", title: `${line.path}:${line.line}` },
    html("span", { class: "rank" }, String(index + 1)), html("code", {}, line.text),
    faint(line.score.toFixed(2)));
  return html("tr", {}, html("th", { scope: "row" }, name), cells, html("td", { class: "track end" }));
}

function chainTable(indices) {
  const commits = [...new Set(indices.flatMap((index) => data.lines[index].steps.map((step) => step.commit).reverse()))];
  commits.sort((a, b) => data.commits[a].time - data.commits[b].time);
  const heads = commits.map((id) =>
    html("th", { scope: "col", class: data.selected.includes(id) ? "answer" : "", title: data.commits[id].subject },
      data.commits[id].day, html("br", {}), id.slice(0, 7), " ", html("b", {}, candidateOf(id)?.percent)));
  return scroller("Timelines", html("table", { class: "chains" },
    html("thead", {}, html("tr", {}, html("th", {}, "line and score"), heads, html("th", {}, "fix"))),
    html("tbody", {}, indices.map((index) => chainRow(data.lines[index], index, commits)))));
}

function drawChains() {
  const indices = [...data.lines.keys()];
  const key = (look, text) => html("span", {}, html("span", { class: `dot ${look}` }), " ", text);
  add("chains", chainTable(indices.slice(0, kFirstChains)),
    html("div", { class: "legend" }, key("created", "created"), key("", "edited"),
      key("carries", "only moved or reformatted"), "Arrow keys move among the steps."),
    indices.length > kFirstChains &&
      html("details", {}, html("summary", {}, "More lines"), chainTable(indices.slice(kFirstChains))));
}
