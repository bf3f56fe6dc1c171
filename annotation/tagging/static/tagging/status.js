// Says whether everything is saved, and what to do when it is not.

import { byId, element } from "./dom.js";

export function showStatus(outbox, onCorrect) {
  const entries = outbox.entries;
  const refused = entries.filter((entry) => entry.refusal);
  const waiting = entries.length - refused.length;
  let [tone, words] = ["success", "All saved"];
  if (waiting) [tone, words] = outbox.failure ? ["warning", `${waiting} waiting to be sent`] : ["", "Saving…"];
  else if (refused.length) [tone, words] = ["error", `${refused.length} not saved`];
  const badge = byId("saved");
  badge.className = `badge ${tone}`;
  if (badge.textContent !== words) badge.textContent = words;

  for (const failure of ["offline", "signed-out"]) byId(failure).hidden = outbox.failure !== failure;
  byId("refused").replaceChildren(
    ...refused.map((entry) => {
      const button = (label, onclick) => element("button", { className: "small", onclick }, label);
      return element(
        "div",
        { className: "notice error actions" },
        element("span", {}, `One answer was not saved. ${entry.refusal}`),
        button("Correct it", () => onCorrect(entry)),
        button("Discard it", () => {
          outbox.discard(entry);
          location.reload(); // the server knows what was answered, and what is still to do
        }),
      );
    }),
  );
}
