// The tagging screen: which post is shown, and what happens to its answer.

import { byId, config, onPress } from "./dom.js";
import { Outbox, storage } from "./outbox.js";
import { KeywordPicker } from "./picker.js";
import { PostView } from "./post.js";
import "./shortcuts.js";
import { showStatus } from "./status.js";

const ASK_AGAIN_MS = 20_000;

const visited = config.earlier.toReversed(); // posts dealt with, oldest first; a skipped one has no keywords
let stepsBack = config.correcting ? 1 : 0;
let upcoming = []; // leased and not yet dealt with
let latest = null; // the server's latest reply
let answered = config.answered;
let isGoalShown = false;
let shown = null;
let secondsShown = 0;
let askAgain;

const picker = byId("keyword") && new KeywordPicker({ onChange: keepDraft, onSubmit: saveKeywords });
const view = picker ?? new PostView(byId("post"));
const outbox = new Outbox({ onReply, onChange: () => showStatus(outbox, correctRefused) });

function onReply(reply) {
  latest = reply;
  // The server leads to the new guidelines. What is waiting or begun is kept on the device.
  if (reply.guidelines !== config.guidelines && !outbox.entries.length) location.reload();
  const dealtWith = new Set([...visited, ...outbox.entries.map((entry) => entry.post)].map((post) => post.id));
  // A post that someone has begun stays on screen, even if its lease has gone.
  const begun = upcoming.slice(0, 1).filter((post) => post === shown && picker && !picker.isUntouched);
  const leased = reply.next.filter((post) => !dealtWith.has(post.id) && post.id !== begun[0]?.id);
  upcoming = [...begun, ...leased.map((post) => (post.id === shown?.id ? shown : post))];
  clearTimeout(askAgain);
  if (!reply.next.length) askAgain = setTimeout(() => outbox.refresh(), ASK_AGAIN_MS);
  render();
}

function screen() {
  if (isGoalShown) return "goal";
  if (stepsBack || upcoming.length) return "task";
  if (!latest || latest.next.length) return "loading";
  if (latest.paused) return "paused";
  return latest.could_return ? "waiting" : "finished";
}

function render() {
  const name = screen();
  for (const panel of document.querySelectorAll("[data-screen]")) panel.hidden = panel.dataset.screen !== name;
  byId("answered").textContent = answered.toLocaleString();
  byId("progress").value = answered;
  byId("back").disabled = stepsBack >= visited.length;
  byId("correcting").hidden = !stepsBack;

  const post = name === "task" ? (stepsBack ? visited.at(-stepsBack) : upcoming[0]) : null;
  if (post === shown) return;
  shown = post;
  secondsShown = 0;
  if (!post) return;
  if (stepsBack) byId("earlier").textContent = describe(post.keywords);
  view.show(post.text, storage.get(`draft ${post.id} `) ?? post.keywords);
}

function describe(keywords) {
  if (!keywords) return "You skipped this post.";
  if (!picker) return `You answered ${keywords[0]}.`;
  return keywords.length ? "You can change your earlier answer." : "You said that no keyword applies.";
}

function keepDraft() {
  if (stepsBack) return;
  if (picker.keywords.length) storage.set(`draft ${shown.id} `, picker.keywords);
  else storage.remove(`draft ${shown.id} `);
}

function saveKeywords() {
  if (picker.addTyped() && picker.keywords.length) answer(picker.keywords);
}

function answer(keywords) {
  const post = shown;
  if (!post.keywords) isGoalShown = ++answered === config.goal;
  post.keywords = keywords;
  // The clock, so that a correction made on another device is not taken for an old one.
  post.revision = Math.max(Date.now(), (post.revision ?? 0) + 1);
  const { revision } = post;
  moveOn("annotations", { keywords, revision, seconds: secondsShown, guidelines: config.guidelines });
}

function moveOn(call, body) {
  const post = shown;
  outbox.add(call, post, body);
  storage.remove(`draft ${post.id} `);
  if (stepsBack) stepsBack--;
  else visited.push(upcoming.shift());
  render();
  scrollTo(0, 0);
}

function step(steps) {
  stepsBack = steps;
  isGoalShown = false;
  render();
}

function correctRefused(entry) {
  visited.push({ ...entry.post });
  step(1);
}

// Answers from before a reload that the server has not seen yet.
for (const { post } of config.correcting ? [] : outbox.entries) {
  const known = visited.findIndex((other) => other.id === post.id);
  if (known >= 0) visited[known] = post;
  else visited.push(post);
  if (known < 0 && post.keywords) answered++;
}

if (picker) {
  onPress(byId("save"), saveKeywords);
  onPress(byId("none"), () => answer([]));
} else {
  for (const choice of ["yes", "no"]) onPress(byId(choice), () => answer([choice]));
}
onPress(byId("skip"), () => (stepsBack ? step(stepsBack - 1) : moveOn("skips", {})));
byId("flag").addEventListener("submit", ({ submitter }) => {
  if (submitter.value) moveOn("skips", { reason: submitter.value });
});
byId("back").addEventListener("click", () => step(stepsBack + 1));
for (const id of ["return", "keep-going"]) byId(id).addEventListener("click", () => step(0));
setInterval(() => document.hidden || secondsShown++, 1000);

render();
outbox.refresh();
