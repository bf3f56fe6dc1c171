// Step through the posts with the arrow keys or the two buttons.

function step(by) {
  const posts = [...document.querySelectorAll("[data-post]")];
  const shown = posts.findIndex((post) => !post.hidden);
  if (shown < 0) return;
  const next = (shown + by + posts.length) % posts.length;
  posts.forEach((post, index) => (post.hidden = index !== next));
  document.querySelector("[data-position]").textContent = next + 1;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-step]");
  if (button) step(Number(button.dataset.step));
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isModified = event.altKey || event.ctrlKey || event.metaKey;
  if (by && !isModified && !event.target.closest("input, select, textarea")) step(by);
});
