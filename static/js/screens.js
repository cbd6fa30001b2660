// Drawing the rater's screens. What comes when is in rate.js.

export const $ = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const study = JSON.parse($("study").textContent);
export let screen;

export function text(key, values = {}) {
  return study.texts[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function show(name) {
  if (name === screen) return;
  screen = name;
  for (const section of all("section")) section.hidden = section.id !== name;
  $(name).querySelector("h1").focus();
}

function element(tag, content, className = "") {
  return Object.assign(document.createElement(tag), { textContent: content, className });
}

function pair(first, second) {
  return [element("bdi", first), " ", element("span", text("and"), "joiner"), " ", element("bdi", second)];
}

export function drawItem(item, { place, at, count }) {
  const buttons = [...$("scale").children];
  const words = [item.word1, item.word2, item.word3 ?? "", item.word4 ?? ""];
  const compares = $("scale").classList.contains("choices");
  $("pair").replaceChildren(...(item.instruction ? [element("bdi", item.instruction)] : pair(...words)));
  $("pair").hidden = compares && !item.instruction;
  $("pair").classList.toggle("instruction", Boolean(item.instruction));
  $("rating").classList.toggle("long", words.some((word) => word.length > 36));
  buttons.forEach((button, side) => {
    button.setAttribute("aria-pressed", item.value === Number(button.dataset.value));
    if (!compares) return;
    const content = item.instruction ? [element("bdi", side + 1)] : [element("b", side + 1), " ", ...pair(...words.slice(2 * side))];
    button.replaceChildren(...content);
  });
  $("skip").setAttribute("aria-pressed", item.value === null);
  $("place").textContent = text(place, { number: at + 1, count }) + (item.replaces_skip ? `, ${text("instead")}` : "");
  Object.assign($("progress"), { max: count, value: at });
  $("moves").hidden = place === "practice";
  $("feedback").hidden = true;
  show("rating");
}

export function drawFeedback({ low, high, value, feedback }) {
  const answer = low === high ? low : `${low}–${high}`;
  const verdict = text(low <= value && value <= high ? "practice_right" : "practice_wrong", { answer });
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
