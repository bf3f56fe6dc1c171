// The browser's copy of kwtweet.text.normalise, which has to work with no connection.
// It only catches duplicates and finds highlights; a test holds the two to the same results.

export function normalise(keyword) {
  const visible = keyword.replace(/[\u00ad\u200b\u2060\ufe0e\ufe0f\ufeff\p{Bidi_Control}]/gu, "").trim();
  if (/^\p{Extended_Pictographic}+$/u.test(visible)) return visible;
  return visible
    .replace(/&#?\w{1,32};/g, (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/ß/g, "ss")
    .replace(/ς/g, "σ")
    .replace(/[‘’‚‛′ʼ]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[‐‑‒–—―−]/g, "-")
    .replace(/(^|\s)[#@]+(?!\u20e3)/g, "$1")
    .replace(/^(?:[\p{P}\s](?!\u20e3))+/u, "")
    .replace(/(\p{L}#)?[\p{P}\s]*$/u, "$1")
    .replace(/\s+/g, " ");
}
