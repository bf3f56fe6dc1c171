// Ask before another button or link throws away what was typed into a form.

let unsaved = null;

document.addEventListener("input", (event) => {
  unsaved = event.target.closest("[data-keep-typed]") ?? unsaved;
});

document.addEventListener("submit", (event) => {
  if (event.target === unsaved) unsaved = null;
});

window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
