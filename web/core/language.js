// The reader's language. Messages are written in English and looked up in the server's catalogue.

export let language = "en";
/** The language with the reader's region, for dates and numbers. */
export let locale = "en";
/** @type {Map<string, string>} */
let messages = new Map();

/**
 * @param {string | null | undefined} choice The account's, which comes before the browser's.
 * @param {string[]} offered
 */
export async function chooseLanguage(choice, offered) {
  const base = (/** @type {string} */ tag) => tag.toLowerCase().split("-")[0];
  const chosen = choice ?? navigator.languages.map(base).find((tag) => offered.includes(tag)) ?? "en";
  if (chosen !== language) {
    const catalogue = chosen === "en" ? {} : await (await fetch(`/api/v1/messages/${chosen}`)).json();
    messages = new Map(Object.entries(catalogue));
  }
  language = document.documentElement.lang = chosen;
  locale = navigator.languages.find((tag) => base(tag) === chosen && /^[a-z\d-]+$/i.test(tag)) ?? chosen;
}

/**
 * Translate a message. It has to be a literal, or it never reaches the catalogue.
 * @param {string} message
 * @param {Record<string, string | number>} [params]
 */
export function t(message, params = {}) {
  return (messages.get(message) || message).replace(
    /\{(\w+)\}/g,
    (whole, name) => `${params[name] ?? whole}`,
  );
}

/** @param {Iterable<string>} items */
export function listed(items) {
  return new Intl.ListFormat(locale).format(items);
}
