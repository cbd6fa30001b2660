// Drawing the rater's screens. What comes when is in rate.js.

export const $ = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const campaign = JSON.parse($("campaign").textContent);
export let screen;
let drawn;

export function text(key, values = {}) {
  return campaign.texts[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function show(name) {
  if (name === screen) return;
  screen = name;
  for (const section of all("section")) section.hidden = section.id !== name;
  $(name).querySelector("h1").focus();
}

export function element(tag, content, className = "") {
  return Object.assign(document.createElement(tag), { textContent: content, className });
}

export function pairElements([first, second]) {
  return [...termElements(first), " ", element("span", text("and"), "joiner"), " ", ...termElements(second)];
}

// A word, and under it its definition and the sentence in which it is marked.
function termElements({ word, definition, context }) {
  const lines = [definition && [definition], context && markedParts(context)].filter(Boolean).map((parts) => {
    const line = Object.assign(element("span", "", "meaning"), { dir: "auto" });
    line.append(...parts);
    return line;
  });
  return [element("bdi", word), ...lines.flatMap((line) => [" ", line])];
}

function markedParts(context) {
  const [, before, word, after] = context.match(/^(.*?)\[\[(.+?)\]\](.*)$/s) ?? [];
  return word ? [before, element("mark", word), after] : [context];
}

// The script of the campaign's kind of judgment sets these. Its buttons are the children of #scale.
export const widget = {
  // Shows an item's pairs, of which an attention check has none, and its answer so far.
  draw(pairs, value) {},
  // The answer that a press of this button or key completes, or undefined if it takes another.
  press: (value) => value,
  // What to say of a wrong answer in practice, given the lowest and the highest right one.
  correction: (low, high) => text("practice_wrong", { answer: low === high ? low : `${low}–${high}` }),
};

function pairsOf(item) {
  const term = (at) => ({ word: item[`word${at}`], ...item[`meaning${at}`] });
  const pairs = [];
  for (let at = 1; item[`word${at}`]; at += 2) pairs.push([term(at), term(at + 1)]);
  return pairs;
}

export function drawItem(item, { place, at, count }) {
  const pairs = pairsOf(item);
  $("pair").replaceChildren(element("bdi", item.instruction));
  $("pair").hidden = !item.instruction;
  $("pair").classList.toggle("instruction", Boolean(item.instruction));
  const terms = pairs.flat();
  $("rating").classList.toggle("long", terms.some(({ word }) => word.length > 36));
  $("rating").classList.toggle("sentences", terms.some(({ word }) => word.length > 80));
  $("rating").classList.toggle("defined", terms.some((term) => term.definition || term.context));
  if (item !== drawn) scrollTo(0, 0); // Long items leave the page scrolled.
  drawn = item;
  for (const button of $("scale").children) button.setAttribute("aria-pressed", item.value === Number(button.dataset.value));
  widget.draw(pairs, item.value);
  $("skip").setAttribute("aria-pressed", item.value === null);
  $("place").textContent = text(place, { number: at + 1, count }) + (item.replaces_skip ? `, ${text("instead")}` : "");
  Object.assign($("progress"), { max: count, value: at });
  $("moves").hidden = place === "practice";
  $("feedback").hidden = true;
  show("rating");
}

export function drawFeedback({ low, high, value, feedback }) {
  const verdict = low <= value && value <= high ? text("practice_right") : widget.correction(low, high);
  $("verdict").textContent = `${verdict} ${feedback}`;
  $("feedback").hidden = false;
  $("next").focus();
}

export function drawExit({ title, why, code, url, mayRetry = false }) {
  $("exit-title").textContent = text(title);
  $("why").textContent = why;
  $("again").hidden = !mayRetry;
  $("code").textContent = code ?? "";
  for (const part of all("[data-with-code]")) part.hidden = !code;
  $("return").hidden = !url;
  $("return").classList.toggle("primary", !mayRetry);
  if (url) $("return").href = url;
  show("exit");
}

$("copy").onclick = async () => {
  getSelection().selectAllChildren($("code"));
  await (navigator.clipboard?.writeText($("code").textContent) ?? document.execCommand("copy"));
  $("copy").textContent = text("copied");
};
