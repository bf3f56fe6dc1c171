// Says whether everything is saved, and what to do when it is not.

import { byId, element } from "./dom.js";

export function showStatus(outbox, onCorrect) {
  const letters = outbox.letters;
  const refused = letters.filter((letter) => letter.refusal);
  const waiting = letters.length - refused.length;
  let [tone, words] = ["success", "All saved"];
  if (waiting) [tone, words] = outbox.trouble ? ["warning", `${waiting} waiting to be sent`] : ["", "Saving…"];
  else if (refused.length) [tone, words] = ["error", `${refused.length} not saved`];
  const badge = byId("saved");
  badge.className = `badge ${tone}`;
  if (badge.textContent !== words) badge.textContent = words;

  for (const trouble of ["offline", "signed-out"]) byId(trouble).hidden = outbox.trouble !== trouble;
  byId("refused").replaceChildren(
    ...refused.map((letter) => {
      const button = (label, onclick) => element("button", { className: "small", onclick }, label);
      return element(
        "div",
        { className: "notice error actions" },
        element("span", {}, `One answer was not saved. ${letter.refusal}`),
        button("Correct it", () => onCorrect(letter)),
        button("Discard it", () => {
          outbox.discard(letter);
          location.reload(); // the server knows what was answered, and what is still to do
        }),
      );
    }),
  );
}
