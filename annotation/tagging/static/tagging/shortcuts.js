// Single-key shortcuts. Each presses the button that names it in aria-keyshortcuts.

import { isComposing } from "./dom.js";

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isComposing(event)) return;
  const field = event.target.closest("input");
  if (field && (field.value || event.key !== "?")) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const button = [...scope.querySelectorAll("[aria-keyshortcuts]")].find(
    (one) => one.checkVisibility({ visibilityProperty: true }) && one.getAttribute("aria-keyshortcuts").toLowerCase() === event.key.toLowerCase(),
  );
  if (!button) return;
  event.preventDefault();
  button.click();
});

for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => document.getElementById(button.dataset.opens).showModal());
}
