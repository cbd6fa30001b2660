// Choosing the best of four pairs and then the worst. The answer's two digits are their places.

import { $, element, pairElements, screen, text, widget } from "../screens.js";

const buttons = [...$("scale").children];
const placesOf = (answer) => (answer ? { best: Math.floor(answer / 10), worst: answer % 10 } : {});
let stored = {}; // The item's answer so far.
let first; // The place of a first press that waits for its second.
let drawn;

function mark() {
  const { best, worst } = first ? { best: first } : stored;
  buttons.forEach((button, at) => {
    const end = { [best]: "best", [worst]: "worst" }[at + 1] ?? "";
    button.dataset.end = end;
    button.setAttribute("aria-pressed", Boolean(end));
    button.querySelector(".mark").textContent = end && text(end);
  });
  $("step").classList.toggle("second", Boolean(first));
  // An attention check has no pairs, and its own instruction.
  $("prompt").textContent = drawn === "[]" ? "" : text(first ? "choose_worst" : "choose_best");
}

function undo() {
  if (document.activeElement === $("undo")) buttons[first - 1].focus({ preventScroll: true });
  first = undefined;
  mark();
}

widget.draw = (pairs, answer) => {
  if (drawn !== (drawn = JSON.stringify(pairs))) scrollTo(0, 0); // Long pairs leave the page scrolled.
  [stored, first] = [placesOf(answer), undefined];
  buttons.forEach((button, at) => {
    button.querySelector(".shown").replaceChildren(...(pairs[at] ? pairElements(pairs[at]) : [element("bdi", at + 1)]));
  });
  mark();
};

widget.press = (place) => {
  if (first && place !== first) return 10 * first + place;
  first = first ? undefined : place;
  mark();
};

widget.correction = (answer) => text("practice_wrong_two", placesOf(answer));

$("undo").onclick = undo;

// Between the presses, Backspace takes back the first one, and does not go to the item before.
function undoByKey(event) {
  if (!first || screen !== "rating" || !["Backspace", "Escape"].includes(event.key)) return;
  event.stopPropagation();
  undo();
}
document.addEventListener("keydown", undoByKey, true);
