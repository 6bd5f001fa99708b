// The chosen line's temporal subgraph: a column of statements for each revision, from oldest to newest.

const kNode = { width: 204, height: 20, across: 260, down: 28, top: 28, left: 34, letters: 29 };
const kEdgeNames = { control: "control flow", data: "data flow", line_map: "before to after", temporal_forward: "in time" };

function placeNodes(nodes) {
  const positions = [...new Set(nodes.map((node) => node.position))].sort((a, b) => b - a);
  const columns = positions.map((position) =>
    nodes.filter((node) => node.position === position).sort((a, b) => b.replaced - a.replaced || a.line - b.line));
  const places = nodes.map((node) => {
    const column = positions.indexOf(node.position);
    return { x: kNode.left + column * kNode.across, y: kNode.top + columns[column].indexOf(node) * kNode.down };
  });
  return { columns, places };
}

// Control flow bends out to the left of a column, and the other edges within one to the right.
function edgePath(from, to, type) {
  const [y1, y2] = [from.y + kNode.height / 2, to.y + kNode.height / 2];
  if (from.x !== to.x) {
    const [x1, x2] = from.x < to.x ? [from.x + kNode.width, to.x] : [from.x, to.x + kNode.width];
    return `M${x1} ${y1} C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  }
  const reach = Math.min(36, 12 + Math.abs(y2 - y1) / 6);
  const [x, bend] = type === "control" ? [from.x, -reach] : [from.x + kNode.width, reach];
  return `M${x} ${y1} C${x + bend} ${y1} ${x + bend} ${y2} ${x} ${y2}`;
}

function graphView(line) {
  const { nodes, edges } = line.graph;
  const { columns, places } = placeNodes(nodes);
  const clip = (text) => ([...text].length > kNode.letters ? [...text].slice(0, kNode.letters - 1).join("") + "…" : text);
  const heading = (id) => (id ? `${id.slice(0, 7)} ${data.commits[id]?.subject ?? ""}` : "just before the fix");
  const size = {
    width: kNode.left + columns.length * kNode.across,
    height: kNode.top + Math.max(...columns.map((column) => column.length)) * kNode.down,
  };
  const arrow = { id: "arrow", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, markerUnits: "userSpaceOnUse", orient: "auto" };
  return svg("svg", { ...size, role: "img", "aria-label": `${nodes.length} statements in ${columns.length} revisions` },
    svg("marker", arrow, svg("path", { d: "M0 0 L6 3 L0 6 Z" })),
    columns.map(([node], i) =>
      svg("text", { x: kNode.left + i * kNode.across, y: 14, style: "font-weight: bold" }, clip(heading(node.commit)))),
    edges.filter((edge) => edge.type in kEdgeNames).map((edge) =>
      svg("path", { class: edge.type, d: edgePath(places[edge.from], places[edge.to], edge.type), "marker-end": "url(#arrow)" })),
    nodes.map((node, i) =>
      svg("g", { class: `${node.corresponds ? "corresponds" : ""} ${node.replaced ? "replaced" : ""}` },
        svg("title", {}, `${node.line}: ${node.text}`),
        svg("rect", { ...places[i], width: kNode.width, height: kNode.height, rx: 3 }),
        svg("text", { x: places[i].x + 6, y: places[i].y + 14 }, clip(node.text)))));
}

function drawGraph() {
  const line = data.lines[choice.line];
  const legend = Object.entries(kEdgeNames).map(([type, name]) =>
    html("span", {}, svg("svg", { width: 26, height: 8 }, svg("path", { class: type, d: "M0 4 H24" })), " ", name));
  document.getElementById("graph-body").replaceChildren(
    html("p", {}, html("code", {}, `${line.path}:${line.line}`)),
    scroller("Temporal graph", graphView(line)),
    html("div", { class: "legend" }, legend, "The traced statement is shaded; a dashed one is what its commit replaced."));
}
