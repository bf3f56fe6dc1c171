// One key for each of the marking buttons.

const saving = () => document.querySelector("#marker .htmx-request");

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select")) return;
  const key = CSS.escape(event.key.toUpperCase());
  // While a mark is on its way, the post on screen is the one already judged.
  if (!saving()) document.querySelector(`#marker [aria-keyshortcuts="${key}"]`)?.click();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.querySelector("#not-saved")?.removeAttribute("hidden"));
}
