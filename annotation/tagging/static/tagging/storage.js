// One person's part of localStorage for one project, or memory where the browser refuses it.
// Released versions left answers under these keys, so their form must stay.
export class Store {
  memory = new Map();

  constructor({ api, annotator }) {
    this.prefix = JSON.stringify([api, annotator]);
  }

  get names() {
    let keys = [];
    try {
      keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    } catch {}
    return [...keys.map((key) => key.slice(this.prefix.length)), ...this.memory.keys()];
  }

  get(name) {
    try {
      return JSON.parse(this.memory.get(name) ?? localStorage.getItem(this.prefix + name));
    } catch {
      return null;
    }
  }

  set(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      this.memory.delete(name);
    } catch {
      this.remove(name);
      this.memory.set(name, JSON.stringify(value));
    }
  }

  remove(name) {
    this.memory.delete(name);
    try {
      localStorage.removeItem(this.prefix + name);
    } catch {}
  }
}
