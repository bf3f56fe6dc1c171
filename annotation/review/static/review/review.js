// Review from the keyboard. J and K move between the elements marked data-item. Any other key
// works the control that names it in aria-keyshortcuts: the current item's, or else the page's.

const MOVES = { J: 1, K: -1 };
const PLACE = "review place";
const items = () => [...document.querySelectorAll("[data-item]")];
const currentItem = () => document.activeElement.closest("[data-item]");

function move(step) {
  const all = items();
  const index = Math.min(Math.max(all.indexOf(currentItem()) + step, 0), all.length - 1);
  all[index]?.focus();
}

function controlFor(key) {
  const controls = [...document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}"]`)];
  return controls.find((control) => [null, currentItem()].includes(control.closest("[data-item]")));
}

function keyOf(event) {
  if (event.key === "/") return "/";
  // On a keyboard of another script, the keys in the same places.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  return event.shiftKey ? `Shift+${letter}` : letter;
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector(".sheet:popover-open")) return;
  const key = keyOf(event);
  const control = !event.repeat && controlFor(key);
  if (!(key in MOVES || control)) return;
  event.preventDefault();
  if (key in MOVES) move(MOVES[key]);
  else if (control.type === "search") control.focus();
  else control.click();
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-tick-all]")) return;
  for (const box of target.form.querySelectorAll("[data-item] [type=checkbox]")) box.checked = target.checked;
});

// A step reloads the page, and the reviewer goes on from where they were.
document.addEventListener("submit", () => {
  sessionStorage.setItem(PLACE, JSON.stringify([location.pathname, items().indexOf(currentItem())]));
});
const [path, index] = JSON.parse(sessionStorage.getItem(PLACE)) ?? [];
sessionStorage.removeItem(PLACE);
if (path === location.pathname && index >= 0) (items()[index] ?? items().at(-1))?.focus();
