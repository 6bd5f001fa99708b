// The report's data, the reader's choice, and the only ways in which elements are made. Strings become text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
// `isOwn` says that the reader has chosen a commit. Until then the page shows the answer and its releases.
const choice = { line: 0, commit: null, isOwn: false };
const choiceListeners = [];

function redraw() {
  for (const listener of choiceListeners) listener();
}

// A chosen line and a chosen commit go together, so choosing one moves the other if it must.
function choose(change) {
  Object.assign(choice, change, { isOwn: true });
  if (!stepOf(data.lines[choice.line], choice.commit)) {
    if (!("commit" in change)) choice.commit = data.lines[choice.line].steps[0]?.commit ?? choice.commit;
    else choice.line = Math.max(0, data.lines.findIndex((line) => stepOf(line, choice.commit)));
  }
  document.body.classList.add("panel-open");
  redraw();
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const add = (id, ...children) => fill(document.getElementById(id), {}, children);
const faint = (...children) => html("span", { class: "faint" }, children);
const list = (items) => html("ul", {}, items.map((item) => html("li", {}, item)));
const scroller = (label, ...children) =>
  html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, children);

// A button that makes a choice, and shows whether that is the present one.
function chooser(change, attributes, ...children) {
  const onclick = () => {
    choose(change);
    button.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const button = html("button", { ...attributes, onclick }, children);
  choiceListeners.push(() =>
    button.setAttribute("aria-pressed", Object.keys(change).every((key) => choice[key] === change[key])));
  return button;
}

// A link if the repository's host is known.
const idText = (id, length) => html(data.link && id ? "a" : "span",
  { class: "code", title: id, ...(data.link && id && { href: data.link + id, target: "_blank", rel: "noreferrer" }) },
  id.slice(0, length) || "not committed");
const shortId = (id) => idText(id, 12);
const commitName = (id) => [shortId(id), " ", data.commits[id].subject];
const candidateOf = (id) => data.candidates.find((candidate) => candidate.commit === id);
const replace = (id, ...children) => {
  document.getElementById(id).replaceChildren();
  return add(id, children);
};
const stepOf = (line, id) => line?.steps.find((step) => step.commit === id);
