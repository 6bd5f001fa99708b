// The report's data, the reader's choice, and the only ways in which elements are made. Strings become text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const choice = { line: 0, commit: null };
const choiceListeners = [];

function choose(change) {
  Object.assign(choice, change);
  for (const listener of choiceListeners) listener();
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
  const button = html("button", { ...attributes, onclick: () => choose(change) }, children);
  choiceListeners.push(() =>
    button.setAttribute("aria-pressed", Object.keys(change).every((key) => choice[key] === change[key])));
  return button;
}

const shortId = (id) => html("code", {}, id.slice(0, 12));
const commitName = (id) => [shortId(id), " ", data.commits[id].subject];
const candidateOf = (id) => data.ranking.find((candidate) => candidate.commit === id);
const stepOf = (line, id) => line?.steps.find((step) => step.commit === id);
