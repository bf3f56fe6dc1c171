// Answers wait here, on the device, until the server has said that it has them.

import { config } from "./dom.js";

// One person's shelf: someone else at the same computer neither sees nor sends what is on it.
const SHELF = JSON.stringify([config.api, config.annotator]);
const TIMEOUT_MS = 20_000;
const LONGEST_PAUSE_MS = 10_000;

// localStorage, or this tab's memory where the browser refuses it.
export const shelf = {
  memory: new Map(),
  get(name) {
    return this.all(name).get(name);
  },
  all(prefix) {
    const entries = [...this.memory];
    try {
      for (const [key, value] of Object.entries(localStorage)) {
        if (key.startsWith(SHELF)) entries.unshift([key.slice(SHELF.length), JSON.parse(value)]);
      }
    } catch {}
    return new Map(entries.filter(([name]) => name.startsWith(prefix)));
  },
  set(name, value) {
    this.remove(name);
    try {
      localStorage.setItem(SHELF + name, JSON.stringify(value));
    } catch {
      this.memory.set(name, value);
    }
  },
  remove(name) {
    this.memory.delete(name);
    try {
      localStorage.removeItem(SHELF + name);
    } catch {}
  },
};

export class Outbox {
  trouble = ""; // "offline" or "signed-out" while sending fails
  #isSending = false;
  #wantsPosts = false;
  #pause = 0;
  #timer;

  constructor({ onReply, onChange }) {
    this.onReply = onReply;
    this.onChange = onChange;
    addEventListener("online", () => this.refresh());
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    addEventListener("beforeunload", (event) => {
      const atRisk = this.trouble || shelf.memory.size;
      if (atRisk && this.letters.length) event.preventDefault();
    });
  }

  // Oldest first. Each has a key of its own, so two tabs cannot overwrite each other's.
  get letters() {
    return [...shelf.all("letter").values()].sort((one, other) => one.at - other.at);
  }

  add(call, post, body) {
    const name = `letter ${call} ${post.id}`;
    const at = Math.max(Date.now(), (this.letters.at(-1)?.at ?? 0) + 1);
    shelf.set(name, { name, call, post, body: { post: post.id, ...body }, at });
    this.#send();
  }

  discard(letter) {
    shelf.remove(letter.name);
    this.onChange();
  }

  refresh() {
    this.#wantsPosts = true;
    this.#send();
  }

  async #send() {
    this.onChange();
    if (this.#isSending) return;
    this.#isSending = true;
    clearTimeout(this.#timer);
    do {
      const letter = this.letters.find((waiting) => !waiting.refusal);
      if (!letter && !this.#wantsPosts) break;
      this.trouble = await this.#deliver(letter);
      this.onChange();
    } while (!this.trouble);
    this.#isSending = false;
    this.#pause = this.trouble ? Math.min(2 * this.#pause || 500, LONGEST_PAUSE_MS) : 0;
    if (this.trouble) this.#timer = setTimeout(() => this.refresh(), this.#pause);
  }

  async #deliver(letter) {
    let response, reply;
    try {
      response = await fetch(`${config.api}${letter?.call ?? "next"}/`, {
        method: "POST",
        headers: {
          "Content-Type": "application/json",
          "X-CSRFToken": document.cookie.match(/(?:^|; )kwtweet_csrf=(\w+)/)?.[1] ?? "",
        },
        body: JSON.stringify({ ...letter?.body, annotator: config.annotator }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      reply = await response.json(); // a captive portal's page fails here, and so is not "saved"
    } catch {
      return "offline";
    }
    const isSaved = response.ok && Array.isArray(reply?.next);
    const isRefused = response.status === 400 && letter;
    if (!isSaved && !isRefused) {
      return [401, 403, 404, 409].includes(response.status) ? "signed-out" : "offline";
    }
    // It may have been corrected while it was on its way; the correction still has to go.
    if (letter && shelf.get(letter.name)?.at === letter.at) {
      if (isSaved) shelf.remove(letter.name);
      else shelf.set(letter.name, { ...letter, refusal: reply.detail ?? JSON.stringify(reply) });
    }
    this.#wantsPosts = !isSaved;
    if (isSaved) this.onReply(reply);
    return "";
  }
}
