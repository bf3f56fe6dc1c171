// Step through the posts with the arrow keys or the two buttons.

const allPosts = () => [...document.querySelectorAll("[data-post]")];

// The address holds the post's id, so that Back and reloading return to it.
function showAddressedPost() {
  const posts = allPosts();
  const wanted = new URLSearchParams(location.hash.slice(1)).get("post");
  const place = posts.findIndex((post) => post.dataset.post === wanted);
  if (place < 0) return;
  posts.forEach((post, index) => (post.hidden = index !== place));
  document.querySelector("[data-position]").textContent = place + 1;
}

function step(by) {
  const posts = allPosts();
  const shown = posts.findIndex((post) => !post.hidden);
  if (shown < 0) return;
  const { post } = posts.at((shown + by) % posts.length).dataset;
  history.replaceState(null, "", `#${new URLSearchParams({ post })}`);
  showAddressedPost();
}

showAddressedPost();
document.addEventListener("htmx:afterSettle", showAddressedPost);

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-step]");
  if (button) step(Number(button.dataset.step));
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isModified = event.altKey || event.ctrlKey || event.metaKey;
  if (by && !isModified && !event.target.closest("input, select, textarea")) step(by);
});
