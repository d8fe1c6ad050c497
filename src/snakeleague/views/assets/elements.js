"use strict";
// Building blocks of all pages. Strings become text nodes, and are never parsed as HTML.

const DATA = JSON.parse(document.getElementById("data").textContent);
const MAIN = document.querySelector("main");
const COLORS = ["#2a9d8f", "#e76f51", "#6c8ae4", "#e0a82e", "#b56bd6", "#58b849", "#e2679f", "#9a7b5b"];
const DARK = matchMedia("(prefers-color-scheme: dark)");

const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
/** A snake may have any colour. This is that colour for a style, made light or dark enough to be seen in either scheme. */
const legible = (color, lightness = "var(--lightness)") => `oklch(from ${color} ${lightness} c h)`;
/** The same for a canvas, which cannot read the style's variables. */
const painted = (color) => legible(color, themed("lightness"));
const percent = (share) => (share == null ? "–" : `${Math.round(100 * share) || 0}%`.replace("-", "−"));
const signed = (number) => `${["−", "", "+"][Math.sign(Math.round(number)) + 1]}${Math.abs(Math.round(number))}`;
const brief = (number) =>
  number?.toLocaleString("en", { maximumSignificantDigits: 3, notation: Math.abs(number) >= 1e4 ? "compact" : "standard" }) ?? "–";
const whole = (number) => Math.round(number).toLocaleString("en");
/** "1 game" or "1,200 games". For a figure that stands apart from its name, there is `nounFor`. */
const plural = (count, noun) => `${whole(count)} ${nounFor(count, noun)}`;
const nounFor = (count, noun) => (Math.round(count) === 1 ? noun : `${noun}s`);

/** The shares of one whole as whole percents that keep their sum. Those that lose most by rounding down get the rest. */
function percents(shares) {
  const exact = shares.map((share) => 100 * share), rounded = exact.map(Math.floor);
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const byLoss = [...exact.keys()].sort((a, b) => (exact[b] % 1) - (exact[a] % 1));
  for (const index of byLoss.slice(0, Math.round(sum(exact)) - sum(rounded))) rounded[index]++;
  return rounded;
}

/** An element from "tag.class", optional properties, and children. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    const { style, ...properties } = children.shift();
    Object.assign(node, properties);
    Object.assign(node.style, style);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

const dot = (color) => el("span.dot", { style: { background: legible(color) } });
const button = (text, onclick, properties) => el("button", { onclick, ...properties }, text);
const card = (title, note, ...children) => el("section.card", el("h3", title), el("p.note", note), ...children);
const figures = (...pairs) => el(".figures", pairs.map(([value, name]) => el("", el("b", value), el("span.note", name))));

function choice(label, options, selected, onchange) {
  const items = options.map(([value, text]) => el("option", { value, selected: value === selected }, text));
  return el("label", label, el("select", { ariaLabel: label, onchange: (event) => onchange(event.target.value) }, items));
}

/** A row of buttons, of which one is pressed. */
function tabs(labels, show, first = 0) {
  const press = (index) => {
    buttons.forEach((each, i) => (each.ariaPressed = i === index));
    show(index);
  };
  const buttons = labels.map((label, index) => button(label, () => press(index)));
  press(first);
  return el(".row", buttons);
}

function table(headers, rows) {
  const line = (tag) => (cells) => el("tr", cells.map((cell, i) => el(tag, { title: headers[i] }, cell)));
  const kind = headers.length > 3 ? "table.plain.wide" : "table.plain";
  return el(".scroll", el(kind, el("thead", line("th")(headers)), el("tbody", rows.map(line("td")))));
}

/** Give `host` what `build` makes, and keep the reader's place, focus, legends and zoom. */
async function redraw(host, build) {
  /** By its card's title and its own name, or else its rank there. */
  const named = (selector) => {
    const found = new Map();
    for (const node of host.querySelectorAll(selector)) {
      let key = JSON.stringify([node.closest(".card")?.firstChild.textContent, node.matches("button") && node.textContent]);
      while (found.has(key)) key += "+";
      found.set(key, node);
    }
    return found;
  };
  const top = (node) => node.getBoundingClientRect().top, focus = document.activeElement;
  const [charts, buttons, scrolls, cards] = [".chart", "button", ".scroll", ".card"].map(named);
  const lefts = new Map([...scrolls].map(([key, node]) => [key, node.scrollLeft]));
  const [anchor, card] = (top(host) < 0 && [...cards].find(([, node]) => node.getBoundingClientRect().bottom > 0)) || [];
  const place = card && top(card);

  host.style.minHeight = `${host.offsetHeight}px`; // Charts have no height at first.
  host.replaceChildren(...build());
  await null; // uPlot draws in a microtask.
  for (const [key, node] of named(".chart")) {
    node.fit();
    if (charts.has(key)) node.succeed(charts.get(key));
  }
  await null;
  host.style.minHeight = "";
  for (const [key, node] of named(".scroll")) node.scrollLeft = lefts.get(key) ?? 0;
  const [pressed] = [...buttons].find(([, node]) => node === focus) ?? [];
  (focus.isConnected ? focus : named("button").get(pressed))?.focus({ preventScroll: true });
  if (named(".card").has(anchor)) scrollBy(0, top(named(".card").get(anchor)) - place);
}

/** Call the Python behind the page. */
async function ask(action, question) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) };
  const response = await fetch(action, request).catch(() => {
    throw new Error("The command that served this page has stopped.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
