// A post's text, cut into pieces by the rules of kwtweet.text.tokens. Positions are UTF-16 offsets.

import { searchForm } from "./normalise.js";

const re = String.raw;
const UNSPACED = "Hani Hira Kana Thai Laoo Khmr Mymr".replace(/(\w+) ?/g, re`\p{sc=$1}`) + "ーｰﾞﾟ";
const LETTER = re`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])`;
const PART = re`(?:\p{Nd}[.,:/٫٬](?=\p{Nd})|${LETTER})+`;
const COUNTRY =
  "a[c-gil-moq-uwxz]|b[abd-jm-or-tvwyz]|c[acdf-ik-oru-z]|d[ejkmoz]|e[cegr-u]|f[i-kmor]|" +
  "g[abd-il-np-uwy]|h[kmnrtu]|i[del-oq-t]|j[emop]|k[eg-imnprwyz]|l[a-cikr-vy]|m[ac-eghk-z]|" +
  "n[ace-gilopruz]|om|p[ae-hk-nr-twy]|qa|r[eosuw]|s[a-eg-or-vx-z]|t[cdf-hj-ortvwz]|u[agksyz]|" +
  "v[aceginu]|w[fs]|y[et]|z[amw]";
const STOP = re`\s<>"“”«»،${UNSPACED}\p{sc=Hang}\u3000-\u303f\uff00-\uffef\p{ExtPict}`;
const LINK =
  re`(?:[Hh][Tt]{2}[Pp][Ss]?://|www\.(?![\s.])|\b(?:[A-Za-z\d-]{1,63}\.){1,8}(?:${COUNTRY}|[a-z]{3,24})/)` +
  re`(?:[^${STOP}]*[^${STOP}.,;:!?'’)\]])?|\b(?:[\w.+-]{1,64}@)?(?:[a-z\d-]{1,63}\.){1,8}` +
  re`(?:com|org|net|gov|edu|info|app|dev|social|(?!a[mst]|b[ey]|do|i[nst]|m[ey]|no|so|to|us)(?:${COUNTRY}))(?![\w'’-])`;
// The segmenter gets what is left: emoji, punctuation and the unspaced scripts.
const TOKEN = new RegExp(
  re`(?<link>${LINK})|(?<handle>\B[@＠]\w+(?:(?:@[A-Za-z\d-]+)?(?:\.[a-z\d-]+)+(?![A-Z]))?)` +
    re`|\B[#＃](?=[\p{N}_]*\p{L})${LETTER}+(?:[\u200c\u200d]+${LETTER}+)*(?![\p{L}\p{M}\p{N}_])` +
    re`|(?:\p{Lu}\.){2,}|(?:\p{LC}\.)+\p{LC}(?![\p{L}\p{N}])\.?|[A-Za-z](?:\+\+|#)(?![A-Za-z\d])` +
    re`|[A-Z]\w*\.(?:com|org|net)\b|(?!\p{M}|.\ufe0f?\u20e3)(?:\$|[%٪](?=\p{Nd}))?` +
    re`${PART}(?:(?:[-'’&]|[\u200c\u200d]+)${PART})*[%٪％]?`,
  "gu",
);
const PICKABLE = /[\p{L}\p{N}\p{ExtPict}\p{RI}]|\u20e3/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
const LONGEST_SUGGESTION = 4;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export class Words {
  constructor(text) {
    this.text = text;
    this.pieces = [];
    let end = 0;
    for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
      this.#segment(end, index);
      const [, stem, possessive] = token.match(/^(.+?)(['’]s)?$/s);
      this.#push(stem, index, groups.link && "link", Boolean(groups.link || groups.handle));
      if (possessive) this.#push(possessive, index + stem.length, "gap");
      end = index + token.length;
    }
    this.#segment(end, text.length);
    this.words = this.pieces.filter((piece) => piece.kind === "word");
  }

  #segment(from, to) {
    for (const { segment, index } of segmenter.segment(this.text.slice(from, to))) {
      this.#push(segment, from + index);
    }
  }

  #push(text, start, kind, isLatin) {
    kind ||= PICKABLE.test(text) ? "word" : "gap";
    this.pieces.push({ text, start, end: start + text.length, kind, isLatin });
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

  has(keyword) {
    return searchForm(this.text).includes(searchForm(keyword));
  }

  // Every [start, end] where the keyword stands.
  find(keyword) {
    const form = searchForm(keyword);
    const spans = [];
    for (let first = 0; first < this.words.length; first++) {
      for (let last = first; last < this.words.length; last++) {
        const sofar = searchForm(this.phrase(first, last));
        if (sofar === form) spans.push(this.span(first, last));
        if (sofar === form || !form.startsWith(sofar)) break;
      }
    }
    return spans;
  }

  // The post's words and short phrases that begin with what was typed, shortest first.
  complete(typed) {
    const start = searchForm(typed);
    const found = new Map();
    for (let length = 0; start && length < LONGEST_SUGGESTION; length++) {
      for (let first = 0; first + length < this.words.length; first++) {
        const phrase = this.phrase(first, first + length);
        const form = searchForm(phrase);
        const crossesClause = length && /[.,;:!?،。、，]\s|[。、，]|:\/\//.test(phrase);
        if (form.startsWith(start) && !crossesClause && !found.has(form)) found.set(form, phrase);
      }
    }
    return [...found.values()];
  }
}
