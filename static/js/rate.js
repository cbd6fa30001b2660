// The rater's screens and keys.

import { Batch, Preview } from "./batch.js";

// The same answer again within this many milliseconds is a bounce, not a judgment.
const BOUNCE = 350;

const $ = (id) => document.getElementById(id);
const study = JSON.parse($("study").textContent);
const participant = new URLSearchParams(location.search).get("participant");
const batch = study.preview ? new Preview(study.preview) : new Batch(study.code, participant, showTrouble);
const { state } = batch;
let screen;
let last = { value: undefined, time: -Infinity };

function show(name) {
  if (name === screen) return;
  screen = name;
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== name;
  $(name).querySelector("h1").focus();
}

function showTrouble(trouble) {
  const kept = state.token ? "Your answers are kept here, and sent when it returns." : "Trying again …";
  $("trouble").textContent = trouble ? `No connection. ${kept}` : "";
}

function showRefusal({ code, message }) {
  $("why").textContent = message;
  $("again").hidden = ["closed", "full"].includes(code);
  show("refused");
}

function render() {
  if (state.completion) {
    $("code").textContent = state.completion;
    return show("done");
  }
  if (!state.token) return show("intro");
  if (state.finishing || state.items.length === 0) return finish();
  $("back").disabled = $("review").disabled = !canGoBack();
  const item = state.items[state.at];
  if (!item) return show("last");
  $("word1").textContent = item.word1;
  $("word2").textContent = item.word2;
  $("pair").classList.toggle("long", Math.max(item.word1.length, item.word2.length) > 36);
  $("place").textContent = `${state.at + 1} of ${state.items.length}`;
  Object.assign($("progress"), { max: state.items.length, value: state.at });
  for (const button of $("scale").children) {
    button.setAttribute("aria-pressed", item.value === Number(button.dataset.value));
  }
  $("skip").setAttribute("aria-pressed", item.value === null);
  show("rating");
}

function canGoBack() {
  return state.canRevise && state.at > 0;
}

function move(step) {
  const allowed = step < 0 ? canGoBack() : state.items[state.at]?.value !== undefined;
  if (!allowed) return;
  state.at += step;
  last = { value: undefined, time: -Infinity };
  batch.save();
  render();
}

function answer(value, event) {
  const bounced = value === last.value && event.timeStamp - last.time < BOUNCE;
  if (screen !== "rating" || bounced) return;
  last = { value, time: event.timeStamp };
  batch.answer(state.items[state.at++], value);
  batch.send().catch(showRefusal);
  render();
}

async function start() {
  $("start").disabled = true;
  try {
    if (!state.token) await batch.join();
    render();
  } catch (refusal) {
    showRefusal(refusal);
  }
  $("start").disabled = false;
}

async function finish() {
  state.finishing = true;
  batch.save();
  show("saving");
  try {
    await batch.finish();
  } catch (refusal) {
    if (refusal.code !== "unfinished") return showRefusal(refusal);
    await batch.refresh();
    state.finishing = false;
    state.at = Math.max(state.items.findIndex((item) => item.value === undefined), 0);
  }
  render();
}

// By position as well as by letter, so that the keys work on every keyboard layout.
function valueOfKey({ key, code }) {
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(code)?.[1];
  if (digit) return Number(digit);
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  return { T: 10, S: null }[letter];
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault(); // It would click again.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && !event.target.closest("button, a")) {
    if (screen === "intro") $("start").click();
    else if (screen === "last") finish();
  } else if (screen === "rating" || screen === "last") {
    const value = valueOfKey(event);
    if (value !== undefined) answer(value, event);
    else if (event.key === "ArrowLeft" || event.key === "Backspace") move(-1);
    else if (event.key === "ArrowRight") move(1);
  }
});

for (const button of $("scale").children) {
  button.onclick = (event) => answer(Number(button.dataset.value), event);
}
$("skip").onclick = (event) => answer(null, event);
$("back").onclick = $("review").onclick = () => move(-1);
$("start").onclick = start;
$("finish").onclick = (event) => event.timeStamp - last.time > BOUNCE && finish();
$("again").onclick = () => location.reload();
$("help").onclick = () => {
  $("start").textContent = "Continue";
  show("intro");
};
$("copy").onclick = async () => {
  getSelection().selectAllChildren($("code"));
  await (navigator.clipboard?.writeText(state.completion) ?? document.execCommand("copy"));
  $("copy").textContent = "Copied";
};
addEventListener("beforeunload", (event) => batch.hasUnsent && event.preventDefault());

if (study.refusal && !state.token) {
  // Someone who began in another browser may still finish, and only the server knows them.
  if (participant) start();
  else showRefusal({ code: study.refusal.code, message: study.refusal.detail });
} else {
  render();
  batch.send().catch(showRefusal);
}
