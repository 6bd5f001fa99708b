// Diffs, with the words that differ marked.

// The two texts as lists of nodes, in which all but a longest common run of words is marked.
function markWords(before, after) {
  const [a, b] = [before, after].map((text) => text.match(/\w+|\s+|./gu) ?? []);
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; --i) {
    for (let j = b.length - 1; j >= 0; --j)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + a[i].length : Math.max(common[i + 1][j], common[i][j + 1]);
  }
  const [removed, added] = [[], []];
  const mark = (nodes, tag, word) =>
    nodes.at(-1)?.localName === tag ? nodes.at(-1).append(word) : nodes.push(html(tag, {}, word));
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (i < a.length && a[i] === b[j]) {
      removed.push(a[i++]);
      added.push(b[j++]);
    } else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) {
      mark(removed, "del", a[i++]);
    } else {
      mark(added, "ins", b[j++]);
    }
  }
  return [removed, added];
}

// Each row's text. Where as many lines are added as were removed, they are compared in pairs.
function rowTexts(rows) {
  const texts = rows.map((row) => row[3]);
  for (const run of rows.map((row) => row[0]).join("").matchAll(/(-+)(\++)/g)) {
    const count = run[1].length;
    for (let i = run.index; count === run[2].length && i < run.index + count; ++i)
      [texts[i], texts[i + count]] = markWords(rows[i][3], rows[i + count][3]);
  }
  return texts;
}

// `badgeFor(old line)` gives what stands in a row's margin.
function diffView(file, badgeFor = () => null) {
  const texts = rowTexts(file.rows);
  const last = [0, 0];
  const rows = file.rows.map(([sign, ...numbers], i) => {
    const skips = last.some((number, side) => number && numbers[side] > number + 1);
    if (skips) last.fill(0);
    for (const side of [0, 1]) last[side] = numbers[side] || last[side];
    return html("tr", { class: `${{ "-": "removed", "+": "added" }[sign] ?? ""} ${skips ? "gap" : ""}` },
      html("td", {}, badgeFor(numbers[0])),
      last.map((_, side) => html("td", { class: "number" }, String(numbers[side] || ""))),
      html("td", {}, sign),
      html("td", { class: "text" }, texts[i]));
  });
  return html("div", { class: "file" },
    html("div", { class: "code" }, file.path, file.cut && faint(rows.length ? " (in part)" : " (not shown)")),
    html("table", { class: "diff" }, rows));
}
