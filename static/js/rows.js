// Adding and removing rows of a form. A list is followed by a template for its rows, and its button.

let added = 0;

document.addEventListener("click", ({ target, detail }) => {
  if (target.matches("[data-add]")) {
    const template = target.previousElementSibling;
    const list = template.previousElementSibling;
    list.insertAdjacentHTML("beforeend", template.innerHTML.replaceAll(template.dataset.key, `new${++added}`));
    list.lastElementChild.querySelector("input, textarea").focus();
  } else if (target.matches("[data-remove]") && detail < 2) { // A double click must not take the next row too.
    const row = target.closest("li");
    const next = row.nextElementSibling?.querySelector("[data-remove]") ?? row.parentElement.parentElement.querySelector(":scope > [data-add]");
    row.remove();
    next.focus();
  }
});

// After a refused save, start at the first fault.
const fault = document.querySelector(".entries .errorlist");
(fault?.parentElement.querySelector("input, textarea"))?.focus();
