// The browser's copy of kwtweet.text.normalise, which has to work with no connection.
// It only catches duplicates and finds highlights; a test holds the two to the same results.

const VARIANTS = "ςάέήίόύώёșțيكأإٱۀ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹";
const FOLDED = "σαεηιουωеşţیکاااه" + "0123456789".repeat(2);

// The screen knows no language, so a capital I may be that of i or of Turkish ı.
export const same = (a, b) => key(a) === key(b) || key(a.replace(/I/g, "ı")) === key(b.replace(/I/g, "ı"));
export const searchForm = (text) => key(text).replace(/ı/g, "i");
const key = (keyword) => normalise(keyword).replace(/[ _\u200c\u200d]/g, "");

export function normalise(keyword) {
  const visible = keyword.replace(/[\u00ad\u200b\u2060\ufe0e\ufe0f\ufeff\p{Bidi_Control}]/gu, "").trim();
  if (/^\p{ExtPict}+$/u.test(visible)) return visible;
  return visible
    .replace(/&#?\w{1,32};/g, (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/ß/g, "ss")
    .replace(/i\u0307/g, "i")
    .replace(/(?=\p{M})[\u0591-\u0670]|\u0640/gu, "")
    .replace(/[^ -~]/g, (letter) => FOLDED[VARIANTS.indexOf(letter)] ?? letter)
    .replace(/[‘’‚‛′ʼ]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[‐‑‒–—―−]/g, "-")
    .replace(/(^|\s)[#@]+(?!\u20e3)/g, "$1")
    .replace(/^(?:[\p{P}\s\u200c\u200d](?!\u20e3))+/u, "")
    .replace(/(\p{Cased}#)?[\p{P}\s\u200c\u200d]*$/u, "$1")
    .replace(/\s+/g, " ");
}
