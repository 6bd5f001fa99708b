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
function hunkRows(hunk, badgeFor) {
  const texts = rowTexts(hunk.rows);
  return [html("tr", { class: "gap" }, html("td", { colspan: 5, class: "faint function" }, hunk.function)),
    hunk.rows.map(([sign, ...numbers], i) =>
      html("tr", { class: { "-": "removed", "+": "added" }[sign] ?? "" },
        html("td", {}, badgeFor(numbers[0])),
        [0, 1].map((side) => html("td", { class: "number" }, String(numbers[side] || ""))),
        html("td", {}, sign),
        html("td", { class: "text" }, texts[i])))];
}

function diffView(file, badgeFor = () => null) {
  return html("div", { class: "file" },
    html("div", { class: "code" }, file.path, file.old_path && faint(` (from ${file.old_path})`), file.new && faint(" (new)")),
    html("table", { class: "diff" }, file.hunks.map((hunk) => hunkRows(hunk, badgeFor))),
    file.lines_cut > 0 && html("div", { class: "code cut" }, `${file.lines_cut} more changed lines are not shown`));
}

// The diffs of a commit that the dossier describes, and the names of its other files.
function changeView(change, badgeIn = () => undefined) {
  const unnamed = change.file_count - change.files.length - change.other_files.length;
  return [change.files.map((file) => diffView(file, badgeIn(file))),
    change.other_files.length > 0 && html("p", { class: "cut" }, "Not shown: ", change.other_files.join(", "),
      unnamed > 0 && `, and ${unnamed} more files`)];
}
