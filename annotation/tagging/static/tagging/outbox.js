// Answers wait here, on the device, until the server has said that it has them.

import { config } from "./dom.js";

// Keys are per person: someone else at the same computer neither sees nor sends these entries.
const PREFIX = JSON.stringify([config.api, config.annotator]);
const ENTRY_KEY = "letter"; // stored in browsers: renaming it would lose the answers that wait there
const TIMEOUT_MS = 20_000;
const MAX_RETRY_DELAY_MS = 10_000;

// localStorage, or this tab's memory where the browser refuses it.
export const storage = {
  memory: new Map(),
  get(name) {
    return this.all(name).get(name);
  },
  all(prefix) {
    const entries = [...this.memory];
    try {
      for (const [key, value] of Object.entries(localStorage)) {
        if (key.startsWith(PREFIX)) entries.unshift([key.slice(PREFIX.length), JSON.parse(value)]);
      }
    } catch {}
    return new Map(entries.filter(([name]) => name.startsWith(prefix)));
  },
  set(name, value) {
    this.remove(name);
    try {
      localStorage.setItem(PREFIX + name, JSON.stringify(value));
    } catch {
      this.memory.set(name, value);
    }
  },
  remove(name) {
    this.memory.delete(name);
    try {
      localStorage.removeItem(PREFIX + name);
    } catch {}
  },
};

export class Outbox {
  failure = ""; // "offline" or "signed-out" while sending fails
  #isSending = false;
  #wantsPosts = false;
  #retryDelay = 0;
  #timer;

  constructor({ onReply, onChange }) {
    this.onReply = onReply;
    this.onChange = onChange;
    addEventListener("online", () => this.refresh());
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    addEventListener("beforeunload", (event) => {
      const atRisk = this.failure || storage.memory.size;
      if (atRisk && this.entries.length) event.preventDefault();
    });
  }

  // Oldest first. Each has a key of its own, so two tabs cannot overwrite each other's.
  get entries() {
    return [...storage.all(ENTRY_KEY).values()].sort((one, other) => one.at - other.at);
  }

  add(call, post, body) {
    const name = `${ENTRY_KEY} ${call} ${post.id}`;
    const at = Math.max(Date.now(), (this.entries.at(-1)?.at ?? 0) + 1);
    storage.set(name, { name, call, post, body: { post: post.id, ...body }, at });
    this.#send();
  }

  discard(entry) {
    storage.remove(entry.name);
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
      const entry = this.entries.find((waiting) => !waiting.refusal);
      if (!entry && !this.#wantsPosts) break;
      this.failure = await this.#post(entry);
      this.onChange();
    } while (!this.failure);
    this.#isSending = false;
    this.#retryDelay = this.failure ? Math.min(2 * this.#retryDelay || 500, MAX_RETRY_DELAY_MS) : 0;
    if (this.failure) this.#timer = setTimeout(() => this.refresh(), this.#retryDelay);
  }

  async #post(entry) {
    let response, reply;
    try {
      response = await fetch(`${config.api}${entry?.call ?? "next"}/`, {
        method: "POST",
        headers: {
          "Content-Type": "application/json",
          "X-CSRFToken": document.cookie.match(/(?:^|; )kwtweet_csrf=(\w+)/)?.[1] ?? "",
        },
        body: JSON.stringify({ ...entry?.body, annotator: config.annotator }),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      reply = await response.json(); // a captive portal's page fails here, and so is not "saved"
    } catch {
      return "offline";
    }
    const isSaved = response.ok && Array.isArray(reply?.next);
    const isRefused = response.status === 400 && entry;
    if (!isSaved && !isRefused) {
      return [401, 403, 404, 409].includes(response.status) ? "signed-out" : "offline";
    }
    // It may have been corrected while it was on its way; the correction still has to go.
    if (entry && storage.get(entry.name)?.at === entry.at) {
      if (isSaved) storage.remove(entry.name);
      else storage.set(entry.name, { ...entry, refusal: reply.detail ?? JSON.stringify(reply) });
    }
    this.#wantsPosts = !isSaved;
    if (isSaved) this.onReply(reply);
    return "";
  }
}
