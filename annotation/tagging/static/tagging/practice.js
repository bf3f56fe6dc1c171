// Practice posts: the same picker, with feedback instead of saving.

import { byId, config, element, onPress } from "./dom.js";
import { normalise } from "./normalise.js";
import { KeywordPicker } from "./picker.js";
import "./shortcuts.js";

let position = 0;
const picker = new KeywordPicker({ onSubmit: check });

function show() {
  byId("position").textContent = position + 1;
  byId("feedback").hidden = true;
  picker.show(config.posts[position].text);
}

function check() {
  if (picker.addTyped()) compare(picker.keywords);
}

function compare(given) {
  const { keywords, explanation } = config.posts[position];
  const forms = new Set(given.map(normalise));
  const isFound = (keyword) => forms.has(normalise(keyword));
  byId("verdict").textContent = keywords.length
    ? `You found ${keywords.filter(isFound).length} of the ${keywords.length} suggested keywords`
    : `No keyword applies here${given.length ? "" : ", as you said"}`;
  byId("suggested").replaceChildren(
    ...keywords.map((keyword) => {
      const [tone, tick] = isFound(keyword) ? ["success", "✓ "] : ["", ""];
      return element("li", { className: `chip ${tone}` }, tick, element("bdi", {}, keyword));
    }),
  );
  byId("explanation").textContent = explanation;
  byId("feedback").hidden = false;
  byId("continue").focus();
}

onPress(byId("save"), check);
onPress(byId("none"), () => compare([]));
onPress(byId("continue"), () => (++position < config.posts.length ? show() : byId("leave").click()));
show();
