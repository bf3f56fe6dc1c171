// The keywords of the post on screen, and the field that types them.

import { byId, config, element, isComposing, say } from "./dom.js";
import { normalise, same } from "./normalise.js";
import { PostView } from "./post.js";

const SUGGESTIONS = 4;
const LONGEST_JOIN = 6;

export class KeywordPicker {
  keywords = [];
  #field = byId("keyword");
  #suggestions = [];
  #active = -1;
  #stored = [];
  #taps = []; // the latest words tapped, each with the keywords from before it

  constructor({ onChange, onSubmit }) {
    this.onChange = onChange;
    this.onSubmit = onSubmit;
    this.post = new PostView(byId("post"), {
      onTap: (word, withShift) => this.#tap(word, withShift),
      onPick: (phrase) => this.#add(phrase),
    });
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
      this.#offer(null);
      this.hint("");
      this.#suggest();
    });
    this.#field.addEventListener("keydown", (event) => this.#key(event));
    byId("add").addEventListener("click", () => {
      this.addTyped();
      this.#field.focus();
    });
  }

  show(text, stored = [], draft = null) {
    this.post.show(text);
    this.#field.value = "";
    this.#stored = stored;
    this.#set(draft ?? stored);
    if (document.activeElement !== this.post.node) this.#focusUnlessTouch();
  }

  get isEdited() {
    return Boolean(this.#field.value) || this.keywords.join("\n") !== this.#stored.join("\n");
  }

  get #isEmpty() {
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

  #has(keyword, keywords = this.keywords) {
    return keywords.some((other) => same(other, keyword));
  }

  // A tap adds a word or removes its keyword, and offers the phrase that the latest taps span.
  #tap(word, withShift) {
    if (withShift && this.#taps.length) return this.#join(this.#taps.at(-1), word);
    const taps = [...this.#taps, { word, before: this.keywords }];
    const covering = this.post.keywordAt(word, this.keywords);
    if (covering) this.#remove(covering);
    else this.#add(this.post.words.phrase(word, word));
    let first = taps.length - 1;
    while (first && taps[first - 1].word === taps[first].word - 1) first--;
    if (first && first === taps.length - 1 && !covering) first--;
    this.#taps = taps;
    this.#offer(taps[first], word);
  }

  #offer(tap, word) {
    const keyword = tap && Math.abs(tap.word - word) < LONGEST_JOIN && this.post.words.phrase(tap.word, word);
    const button = byId("offer");
    button.hidden = !keyword || this.#has(keyword) || Boolean(this.#problem(keyword, tap.before));
    if (button.hidden) return;
    button.textContent = say(tap.word === word ? "keepBoth" : "join", { keyword });
    button.onclick = () => this.#join(tap, word);
  }

  #join(tap, word) {
    this.#set(tap.before);
    this.#add(this.post.words.phrase(tap.word, word));
    this.#taps = [tap];
    this.#focusUnlessTouch();
  }

  #remove(keyword) {
    this.#set(this.keywords.filter((other) => other !== keyword));
  }

  #add(typed) {
    const keyword = typed.trim();
    const problem = this.#problem(keyword);
    if (problem) {
      this.hint(problem);
      return false;
    }
    this.#set([...this.keywords, keyword]);
    if (!this.post.words.has(keyword)) this.hint(say("notInPost"));
    return true;
  }

  #problem(keyword, keywords = this.keywords) {
    if (!normalise(keyword)) return say("onlyPunctuation");
    if (keyword.length > config.maxLength) return say("tooLong");
    if (this.#has(keyword, keywords)) return say("repeated");
    return keywords.length < config.maxKeywords ? "" : say("limit", { most: config.maxKeywords });
  }

  #set(keywords) {
    this.keywords = keywords;
    this.#taps = [];
    this.#offer(null);
    this.post.highlight(keywords);
    byId("keywords").replaceChildren(...keywords.map((keyword) => this.#chip(keyword)));
    byId("keyword-count").textContent = say("count", { count: keywords.length, most: config.maxKeywords });
    this.hint("");
    this.#suggest();
  }

  #chip(keyword) {
    const button = element("button", { type: "button" }, element("bdi", {}, keyword));
    button.setAttribute("aria-label", say("remove", { keyword }));
    button.addEventListener("click", () => {
      this.#remove(keyword);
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
    byId("save").disabled = this.#isEmpty;
    byId("none").disabled = this.keywords.length > 0; // a slip of the thumb must not lose them
    this.onChange?.();
  }

  #activate(index) {
    this.#active = index;
    [...byId("suggestions").children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    this.#field.setAttribute("aria-activedescendant", index < 0 ? "" : `suggestion-${index}`);
  }

  #submit() {
    if (this.#isEmpty) this.hint(say("pickFirst"));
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
