// Rules for the keys and taps of the whole screen.

import { byId, isComposing, say } from "./dom.js";

const SHORTCUT_MS = 2000;
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 20;

const field = byId("keyword");
let afterEscape = null; // a timer, while the next key is a shortcut
let isTouch = false;
let lastTap = null;

function expectShortcut(isExpected) {
  if (isExpected || afterEscape) byId("hint").textContent = isExpected ? say("shortcuts") : "";
  clearTimeout(afterEscape);
  afterEscape = isExpected && setTimeout(expectShortcut, SHORTCUT_MS);
}

function buttonFor(event, scope) {
  // A keyboard with no Latin letters has them in the same places.
  const key = /^[a-z?]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
  return [...scope.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key && one.offsetParent);
}

// Where keywords are typed, a letter is a shortcut only straight after Esc. Any other is typing.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.key === "Shift") return;
  const dialog = document.querySelector("dialog[open]");
  const isShortcut = dialog || !field || afterEscape;
  const button = isShortcut && !isComposing(event) && buttonFor(event, dialog ?? document);
  if (field) expectShortcut(event.key === "Escape" && !dialog && !field.value && !isComposing(event));
  if (button) {
    event.preventDefault();
    button.click();
  } else if (!dialog && /^(\S|Dead|Process)$/u.test(event.key)) {
    field?.focus({ preventScroll: true });
  }
});

document.addEventListener("pointerdown", (event) => {
  isTouch = event.pointerType !== "mouse";
  if (field) expectShortcut(false);
});

// The second half of a double tap would land on whatever has just moved under the finger.
function dropSecondTap(event) {
  if (!event.detail || event.shiftKey || event.target.closest("input, #back")) return;
  const isSoon = event.timeStamp - lastTap?.timeStamp < DOUBLE_TAP_MS;
  const isNear = Math.hypot(event.x - lastTap?.x, event.y - lastTap?.y) < DOUBLE_TAP_PX;
  lastTap = event;
  if (isTouch ? isSoon && isNear : event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  }
}
document.addEventListener("click", dropSecondTap, { capture: true });

for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => byId(button.dataset.opens).showModal());
}
