// Small conveniences for the researchers' pages.

const current = document.querySelector(".project-bar")?.dataset.current;
document.querySelector(`.stepper [data-step="${current}"]`)?.setAttribute("aria-current", "step");

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard API is missing on plain HTTP, other than on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm;
  if (form.dataset.sent || (question && !confirm(question))) return event.preventDefault();
  if (form.method !== "post") return;
  form.dataset.sent = "yes"; // A double click must not create two of anything.
  setTimeout(() => delete form.dataset.sent, 3000);
  if (submitter?.dataset.busy) submitter.textContent = submitter.dataset.busy;
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, elt, requestConfig } }) => {
  const failed = xhr.status === 0 || xhr.status >= 400;
  document.getElementById("offline").hidden = !failed;
  if (elt.type !== "checkbox") return;
  // A box shows only what the server has confirmed.
  if (failed) elt.checked = elt.defaultChecked;
  else elt.defaultChecked = requestConfig.formData.has(elt.name);
});

// The Back button can bring a page back from memory, with the counts that it had then.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && document.querySelector("[data-reload-on-return]")) location.reload();
});

// Redrawing part of a page must neither rewind what scrolls inside it, nor fold what is open.
let scrolled = [];
let folds = [];
document.addEventListener("htmx:beforeSwap", () => {
  folds = [...document.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]);
  scrolled = [...document.querySelectorAll(".scroll[id], .tall[id]")].map((box) => [box.id, box.scrollLeft, box.scrollTop]);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
  for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
});

// The second half of a double click would remove the row that has moved up under the pointer.
document.addEventListener("htmx:confirm", (event) => {
  if (["drop", "restore"].includes(event.target.name) && event.detail.triggeringEvent?.detail > 1) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.closest("table").querySelectorAll("tbody [type=checkbox]")) box.checked = target.checked;
});

// Enter in a reason or amount would press the first of several buttons that decide different things.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".decide input, .decide + details input")) event.preventDefault();
});
