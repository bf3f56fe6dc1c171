// The keywords of the post on screen, and the field that types them.

import { byId, config, element, isComposing } from "./dom.js";
import { normalise } from "./normalise.js";
import { PostView } from "./post.js";

const SUGGESTIONS = 4;

export class KeywordPicker {
  keywords = [];
  #field = byId("keyword");
  #suggestions = [];
  #active = -1;
  #lastPicked = null;

  constructor({ onChange, onSubmit }) {
    this.onChange = onChange;
    this.onSubmit = onSubmit;
    this.post = new PostView(byId("post"), (phrase, extendsLast) => this.#pick(phrase, extendsLast));
    this.post.node.addEventListener("reached", (event) => (byId("spoken").textContent = event.detail));
    this.post.node.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.repeat) this.#submit();
      else if (event.key === "ArrowDown" || event.key === "Escape") this.#field.focus();
      else return;
      event.preventDefault();
    });
    // Typing should just work after a click, but a phone's keyboard must not cover the post.
    this.post.node.addEventListener("click", () => this.#focusUnlessTouch());
    this.#field.addEventListener("input", () => {
      this.hint("");
      this.#suggest();
    });
    this.#field.addEventListener("keydown", (event) => this.#key(event));
    byId("add").addEventListener("click", () => {
      this.addTyped();
      this.#field.focus();
    });
  }

  show(text, keywords = []) {
    this.post.show(text);
    this.#field.value = "";
    this.#lastPicked = null;
    this.#set([...keywords]);
    if (document.activeElement !== this.post.node) this.#focusUnlessTouch();
  }

  get isUntouched() {
    return !this.keywords.length && !this.#field.value;
  }

  // False if something is typed that cannot be a keyword; the hint then says why.
  addTyped(typed = this.#field.value) {
    if (!typed.trim()) return true;
    const isRepeat = this.#has(typed);
    if (!this.#add(typed) && !isRepeat) return false;
    this.#field.value = "";
    this.#suggest();
    return true;
  }

  hint(message) {
    byId("hint").textContent = message;
  }

  #focusUnlessTouch() {
    if (!matchMedia("(pointer: coarse)").matches) this.#field.focus({ preventScroll: true });
  }

  #has(keyword) {
    return this.keywords.some((other) => normalise(other) === normalise(keyword));
  }

  #pick(phrase, extendsLast) {
    const others = this.keywords.filter((keyword) => keyword !== this.#lastPicked);
    if (extendsLast) this.#set(others);
    this.#lastPicked = this.#add(phrase) ? phrase : null;
  }

  #add(typed) {
    const keyword = typed.trim();
    const problem = this.#problem(keyword);
    if (problem) {
      this.hint(problem);
      return false;
    }
    this.#set([...this.keywords, keyword]);
    const isInPost = normalise(this.post.words.text).includes(normalise(keyword));
    if (!isInPost) this.hint("That one is not in the post. It is fine if you mean it.");
    return true;
  }

  #problem(keyword) {
    if (!normalise(keyword)) return "A keyword needs more than punctuation.";
    if (keyword.length > config.maxLength) return "That is too long for a keyword.";
    if (this.#has(keyword)) return "You already have that keyword.";
    if (this.keywords.length >= config.maxKeywords) {
      return `${config.maxKeywords} keywords is the most. Remove one to add another.`;
    }
    return "";
  }

  #set(keywords) {
    this.keywords = keywords;
    this.post.highlight(keywords);
    byId("keywords").replaceChildren(...keywords.map((keyword) => this.#chip(keyword)));
    byId("keyword-count").textContent = `${keywords.length} of ${config.maxKeywords}`;
    this.hint("");
    this.#suggest();
  }

  #chip(keyword) {
    const button = element("button", { type: "button" }, element("bdi", {}, keyword));
    button.setAttribute("aria-label", `Remove ${keyword}`);
    button.addEventListener("click", () => {
      this.#set(this.keywords.filter((other) => other !== keyword));
      this.#focusUnlessTouch();
    });
    return element("li", {}, button);
  }

  #suggest() {
    const phrases = this.post.words.complete(this.#field.value);
    this.#suggestions = phrases.filter((phrase) => !this.#has(phrase)).slice(0, SUGGESTIONS);
    const options = this.#suggestions.map((phrase, index) => {
      const option = element("li", { id: `suggestion-${index}`, dir: "auto" }, phrase);
      option.setAttribute("role", "option");
      option.addEventListener("mousedown", (event) => event.preventDefault()); // keep the focus
      option.addEventListener("click", () => this.addTyped(phrase));
      return option;
    });
    byId("suggestions").replaceChildren(...options);
    byId("suggestions").hidden = !options.length;
    this.#field.setAttribute("aria-expanded", options.length > 0);
    this.#activate(-1);
    byId("save").disabled = this.isUntouched;
    byId("none").disabled = this.keywords.length > 0; // a slip of the thumb must not lose them
    this.onChange?.();
  }

  #activate(index) {
    this.#active = index;
    [...byId("suggestions").children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    this.#field.setAttribute("aria-activedescendant", index < 0 ? "" : `suggestion-${index}`);
  }

  #submit() {
    if (this.isUntouched) this.hint("Pick a keyword first, or choose “No keyword applies”.");
    else this.onSubmit();
  }

  #key(event) {
    if (isComposing(event)) return;
    const typed = this.#field.value;
    const count = this.#suggestions.length;
    const completion = this.#suggestions[Math.max(this.#active, 0)];
    if (event.key === "Enter") {
      if (event.repeat) return;
      if (!typed.trim() || event.ctrlKey || event.metaKey) this.#submit();
      else this.addTyped(this.#suggestions[this.#active]);
    } else if (event.key === "Tab" && !event.shiftKey && count && completion !== typed) {
      this.#field.value = completion;
      this.#suggest();
    } else if (event.key === "ArrowDown" && count) {
      this.#activate((this.#active + 1) % count);
    } else if (event.key === "ArrowUp" && this.#active >= 0) {
      this.#activate(this.#active - 1);
    } else if (event.key === "ArrowUp" || event.key === "Escape") {
      this.post.node.focus();
    } else if (event.key === "Backspace" && !typed && !event.repeat) {
      this.#set(this.keywords.slice(0, -1));
    } else {
      return;
    }
    event.preventDefault();
  }
}
