export const byId = (id) => document.getElementById(id);

export const config = JSON.parse(byId("config").textContent);

// Text only ever enters the page through here, as text.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// The second click of a double click would land on the next post.
export function onPress(button, action) {
  button.addEventListener("click", (event) => event.detail > 1 || action());
}

// Safari ends a composition before it reports the Enter that ended it, as key 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
