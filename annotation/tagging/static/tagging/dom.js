export const byId = (id) => document.getElementById(id);

export const config = JSON.parse(byId("config")?.textContent ?? "{}");

export const say = (name, values) => config.messages[name].replace(/{(\w+)}/g, (_, key) => values[key]);

// Text only ever enters the page through here, as text.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Safari ends a composition before it reports the Enter that ended it, as key 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
