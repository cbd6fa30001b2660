// The rater's way through a study, and the keys.

import { Batch } from "./batch.js";
import { firstReport, noteAnswer, watchInput } from "./presence.js";
import { Proof } from "./proof.js";
import { $, all, drawExit, drawFeedback, drawItem, screen, show, campaign, text, widget } from "./screens.js";

// The same answer again within this many milliseconds is a bounce, not a judgment.
const BOUNCE = 350;
// Nobody has read a pair this soon after it appeared, so the answer was meant for the one before.
const JUST_APPEARED = 300;
// A 0 this soon after a 1 makes it a 10.
const SECOND_DIGIT = 700;
const RENEW_EVERY = 60000;
const [BACK, ON] = document.dir === "rtl" ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];

const query = new URLSearchParams(location.search);
const participant = query.get(campaign.parameter)?.trim();
const batch = campaign.preview
  ? new (await import("./preview.js")).Preview(campaign.preview)
  : new Batch(campaign.code, participant, showTrouble);
const { state } = batch;
const proofOfWork = new Proof(!state.token && campaign.challenge);
const points = all("#scale button").map((button) => Number(button.dataset.value));
let last = { value: undefined, time: -Infinity };
let shown = { key: undefined, time: -Infinity };
let typedOne; // The id of the item that a typed 1 answered, and when.

function showTrouble(trouble) {
  $("trouble").textContent = trouble ? text("offline") : "";
}

function showRefusal({ code, exit }) {
  if (code === "ended") return finish();
  if (code === "consent_required") return campaign.consent ? show("consent") : location.reload();
  if (code === "id_wrong") {
    $("id-wrong").textContent = text(code);
    $("participant").value = participant ?? "";
    return show("identify");
  }
  const why = text(["draft", "paused", "closed", "full", "held", "not_invited", "lost", "no_proof"].includes(code) ? code : "problem");
  drawExit({ title: "refused_title", why, ...exit, mayRetry: !["closed", "full", "not_invited"].includes(code) });
}

function showExit(exit) {
  drawExit({ title: "exit_title", why: text(exit.withdrawn ? "withdrawn" : exit.outcome), ...exit });
}

const practising = () => campaign.practice[state.practised];
const canGoBack = () => state.canRevise && state.at > 0 && !practising();

function render() {
  for (const link of all("[data-withdraw]")) link.hidden = !state.canRevise || Boolean(state.exit?.withdrawn);
  for (const link of all("[data-hand-over]")) link.hidden = !state.token || Boolean(participant || campaign.preview);
  if (state.handingOver) return handOver();
  if (state.withdrawing) return withdraw();
  if (state.exit) return showExit(state.exit);
  if (!state.token) return show(campaign.consent ? "consent" : "intro");
  if (state.finishing || state.ended) return finish();
  if (!state.read) return show("intro");
  const item = state.items[state.at];
  const key = practising() ? `practice ${state.practised}` : item?.id;
  if (key !== shown.key || screen !== "rating") shown = { key, time: performance.now() };
  if (practising()) {
    return drawItem(practising(), { place: "practice", at: state.practised, count: campaign.practice.length });
  }
  if (state.awaitsCheck) {
    $("check-wrong").textContent = state.tries ? text("check_wrong") : "";
    $("check-help").hidden = state.tries > 0;
    return show("check");
  }
  $("back").disabled = $("review").disabled = !canGoBack();
  $("forward").disabled = item?.value === undefined;
  if (item) drawItem(item, { place: "place", at: state.at, count: state.items.length });
  else if (campaign.replacesSkips && batch.hasNewSkips) replaceSkips();
  else show("last");
}

function replaceSkips() {
  show("saving");
  batch.replaceSkips().then(render, showRefusal);
}

// Moves on from a step before the pairs, whose lease would otherwise run out during reading.
function advance(changes) {
  Object.assign(state, changes);
  batch.save();
  render();
  renew();
}

let renewedAt = performance.now();
function renew() {
  renewedAt = performance.now();
  batch.renew().then((changed) => changed && screen === "rating" && render(), showRefusal);
}

for (const sign of ["pointermove", "keydown", "scroll"]) {
  addEventListener(sign, () => {
    const isReading = state.token && state.at === 0 && ["intro", "check", "rating"].includes(screen);
    if (isReading && performance.now() - renewedAt > RENEW_EVERY) renew();
  });
}

function move(step) {
  if (catchUp()) return;
  const allowed = step < 0 ? canGoBack() : state.items[state.at]?.value !== undefined;
  if (!allowed) return;
  state.at += step;
  last = { value: undefined, time: -Infinity };
  typedOne = undefined;
  batch.save();
  render();
}

function answer(pressed, event) {
  if (screen !== "rating" || catchUp() || (practising() && pressed === null)) return;
  const bounced = pressed === last.value && event.timeStamp - last.time < BOUNCE;
  const mayBecomeTen = pressed === 1 && event.type === "keydown" && points.includes(10);
  if (bounced || event.timeStamp - shown.time < JUST_APPEARED) {
    if (mayBecomeTen) typedOne = { time: event.timeStamp }; // Its 0 must not count either.
    return;
  }
  last = { value: pressed, time: event.timeStamp };
  const value = pressed === null ? null : widget.press(pressed);
  if (value === undefined) return;
  typedOne = mayBecomeTen ? { id: state.items[state.at]?.id, time: event.timeStamp } : undefined;
  if (practising()) return practise(value);
  if (mayBecomeTen) batch.hold(SECOND_DIGIT);
  noteAnswer(state);
  batch.answer(state.items[state.at++], value, Math.round(performance.now() - shown.time));
  batch.send().catch(showRefusal);
  render();
}

function practise(value) {
  const tried = { ...practising(), value };
  drawItem(tried, { place: "practice", at: state.practised, count: campaign.practice.length });
  drawFeedback(tried);
}

// A 1 counts and moves on at once. If this key makes it a 10, that is corrected behind the scenes.
function completesTen(event) {
  if (!typedOne || valueOfKey(event, [0]) !== 0 || event.timeStamp - typedOne.time > SECOND_DIGIT) return false;
  const item = state.items.find(({ id }) => id === typedOne.id);
  typedOne = undefined;
  last = { value: 0, time: event.timeStamp };
  if (practising()) practise(10);
  else if (item) {
    batch.answer(item, 10);
    batch.send().catch(showRefusal);
  }
  return true;
}

// Shows what another tab has done, and returns whether it did anything.
function catchUp() {
  const isBehind = batch.catchUp();
  if (isBehind) showOtherTab();
  return isBehind;
}

function showOtherTab() {
  fillLastAnswers();
  if (state.handingOver) show("saving"); // That tab ends the access; this one must only wait.
  else if (state.token) render();
}
batch.onCaughtUp = showOtherTab;

// Runs one request at a time from a screen, so that a double click sends nothing twice.
let busy = false;
async function attempt(work) {
  if (busy) return;
  busy = true;
  try {
    await work();
  } catch (refusal) {
    showRefusal(refusal);
  } finally {
    busy = false;
  }
}

function join(consent) {
  return attempt(async () => {
    const wasOnIntro = screen === "intro";
    const submission = query.get("SESSION_ID")?.match(/^[\w-]{1,200}$/)?.[0];
    await proofOfWork.present((proof) => batch.join({ consent, submission, proof }), () => show("proving"));
    const hasRead = state.hasBegun || (wasOnIntro && !consent);
    state.read ||= hasRead;
    if (campaign.recordsBrowser) state.browser ??= firstReport();
    state.practised ??= state.hasBegun ? campaign.practice.length : 0;
    batch.save();
    render();
  });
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

function withdraw() {
  show("saving");
  batch.withdraw().then(render, showRefusal);
}

function handOver() {
  show("saving");
  batch.handOver().then(() => location.reload());
}

// By position as well as by letter, so that the keys work on every keyboard layout.
function valueOfKey({ key, code }, allowed = points) {
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(code)?.[1];
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  const value = digit ? Number(digit) : { T: 10, S: null }[letter];
  return value === null || allowed.includes(value) ? value : undefined;
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) return;
  if (completesTen(event)) return;
  if (event.key === "Enter" && !event.target.closest("button, a")) {
    if (screen === "intro") $("start").click();
    else if (screen === "last") finish();
    else if (screen === "rating" && !$("feedback").hidden) $("next").click();
  } else if (screen === "rating" || screen === "last") {
    const value = valueOfKey(event);
    if (value !== undefined) answer(value, event);
    else if (event.key === BACK || event.key === "Backspace") move(-1);
    else if (event.key === ON) move(1);
  }
});

// The second tap of a double tap must not land on whatever the next screen has in that place.
let tapped = { screen, timeStamp: -Infinity };
function dropSecondTap(event) {
  const { timeStamp, x, y, detail: isPointer } = event;
  const near = Math.hypot(x - tapped.x, y - tapped.y) < 16;
  if (isPointer && near && screen !== tapped.screen && timeStamp - tapped.timeStamp < BOUNCE) {
    event.stopPropagation();
    event.preventDefault();
  } else if (isPointer) tapped = { screen, timeStamp, x, y };
}
document.addEventListener("click", dropSecondTap, true);
watchInput(state, () => screen === "rating" && !practising());

for (const button of $("scale").children) {
  button.onclick = (event) => answer(Number(button.dataset.value), event);
}
$("skip").onclick = (event) => answer(null, event);
$("back").onclick = $("review").onclick = () => move(-1);
$("forward").onclick = () => move(1);
$("next").onclick = () => advance({ practised: state.practised + 1 });
$("agree").onclick = () => join(campaign.consent);
$("decline").onclick = () => attempt(async () => showExit(await batch.decline()));
$("start").onclick = () => (state.token ? advance({ read: true }) : join());
$("finish").onclick = finish;
$("again").onclick = () => location.reload();
$("help").onclick = () => {
  $("start").textContent = text("continue");
  show("intro");
};
for (const link of all("[data-withdraw]")) link.onclick = () => show("leaving");
for (const link of all("[data-hand-over]")) link.onclick = () => show("handing-over");
$("stay").onclick = $("keep-place").onclick = render;
$("hand-over").onclick = handOver;
$("withdraw").onclick = withdraw;
$("id-form").onsubmit = (event) => {
  event.preventDefault();
  query.set(campaign.parameter, $("participant").value.trim());
  location.search = query;
};
$("check-form").onsubmit = (event) => {
  event.preventDefault();
  attempt(async () => {
    await batch.takeCheck([...new FormData(event.target).values()].map(Number));
    event.target.reset(); // Or a second click would spend the second try on the same answers.
    advance({});
  });
};

const questions = all("[data-background]");
function fillLastAnswers() {
  questions.forEach((field, at) => (field.value = state.last?.background[at] ?? ""));
  if ($("comment")) $("comment").value = state.last?.comment ?? "";
}
fillLastAnswers();
$("last").oninput = () => {
  const clean = (field) => field?.value.toWellFormed?.().replaceAll("\0", "") ?? field?.value ?? "";
  state.last = { background: questions.map(clean), comment: clean($("comment")) };
  batch.save();
};
addEventListener("beforeunload", (event) => batch.hasUnsent && !batch.isSuperseded && event.preventDefault());
for (const sign of ["storage", "pageshow", "focus"]) {
  addEventListener(sign, () => {
    if (!batch.isSuperseded) return catchUp();
    history.replaceState(null, "");
    location.reload();
  });
}

if (state.token) {
  render();
  if (!state.exit && !state.withdrawing && !state.handingOver) batch.send().then(renew, showRefusal);
} else if (campaign.refusal) {
  // Someone who began in another browser may still finish, and only the server knows them.
  // It also counts those whom it turns away.
  if (participant || !(campaign.needsId || campaign.needsInvitation)) join();
  else showRefusal(campaign.refusal);
} else if (!participant && campaign.needsInvitation) showRefusal({ code: "not_invited" });
else if (campaign.isIdWrong) showRefusal({ code: "id_wrong" });
else if (!participant && campaign.needsId) show("identify");
else render();
