// A post's text, cut into pieces. All positions are UTF-16 offsets from the browser's own
// segmenter, so emoji and combining marks are never split.

import { normalise } from "./normalise.js";

const SPACED = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}][\\p{M}]*";
// What the segmenter would take apart: links, handles, hashtags, C++, U.S., COVID-19, AT&T.
const WHOLE = new RegExp(
  "(?<link>(?:https?://|www\\.)\\S+)|(?<handle>\\B@\\w+(?:[.@]\\w+)*)|[#$]\\p{L}[\\p{L}\\p{M}\\p{N}_]*" +
    `|\\b[A-Za-z](?:\\+\\+|#)(?!\\w)|\\b(?:[A-Z]\\.){2,}|(?:${SPACED})+(?:[-&](?:${SPACED})+)+`,
  "gu",
);
const EMOJI = /[\p{Extended_Pictographic}\p{Regional_Indicator}\u20e3]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
const LONGEST_SUGGESTION = 4;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export class Words {
  constructor(text) {
    this.text = text;
    this.pieces = [];
    let end = 0;
    for (const match of text.matchAll(WHOLE)) {
      this.#segment(end, match.index);
      this.#push(match[0], match.index, match.groups.link ? "link" : "word");
      this.pieces.at(-1).isLatin = Boolean(match.groups.link || match.groups.handle);
      end = match.index + match[0].length;
    }
    this.#segment(end, text.length);
    this.words = this.pieces.filter((piece) => piece.kind === "word");
  }

  #segment(from, to) {
    for (const { segment, index, isWordLike } of segmenter.segment(this.text.slice(from, to))) {
      const [, stem, possessive] = segment.match(/^(.+?)(['’]s)?$/s);
      this.#push(stem, from + index, isWordLike || EMOJI.test(stem) ? "word" : "gap");
      if (possessive) this.#push(possessive, from + index + stem.length, "gap");
    }
  }

  #push(text, start, kind) {
    this.pieces.push({ text, start, end: start + text.length, kind });
  }

  // By most letters, not the first one: an Arabic post often opens with a Latin handle.
  get direction() {
    const letters = this.words.map((word) => (word.isLatin ? "" : word.text)).join("");
    return 2 * (letters.match(RIGHT_TO_LEFT)?.length ?? 0) > letters.length ? "rtl" : "ltr";
  }

  span(one, other) {
    return [this.words[Math.min(one, other)].start, this.words[Math.max(one, other)].end];
  }

  phrase(one, other) {
    return this.text.slice(...this.span(one, other)).replace(/\s+/g, " ");
  }

  // Every [start, end] where the keyword stands.
  find(keyword) {
    const form = normalise(keyword);
    const spans = [];
    for (let first = 0; first < this.words.length; first++) {
      for (let last = first; last < this.words.length; last++) {
        const sofar = normalise(this.phrase(first, last));
        if (sofar === form) spans.push(this.span(first, last));
        if (sofar === form || !form.startsWith(sofar)) break;
      }
    }
    return spans;
  }

  // The post's words and short phrases that begin with what was typed, shortest first.
  complete(typed) {
    const start = normalise(typed);
    const found = new Map();
    for (let length = 0; start && length < LONGEST_SUGGESTION; length++) {
      for (let first = 0; first + length < this.words.length; first++) {
        const phrase = this.phrase(first, first + length);
        const form = normalise(phrase);
        const crossesClause = length && /[.,;:!?،。、，]\s|[。、，]|:\/\//.test(phrase);
        if (form.startsWith(start) && !crossesClause && !found.has(form)) found.set(form, phrase);
      }
    }
    return [...found.values()];
  }
}
