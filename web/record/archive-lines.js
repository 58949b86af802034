// Reading an archive as it arrives, without holding it.

import { Problem } from "../core/api.js";
import { t } from "../core/language.js";

/**
 * The lines of a reply, a batch at a time.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<string[]>}
 */
export async function* archiveLines(url, signal) {
  const response = await fetch(url, { signal, cache: "no-store" }).catch(cutOff);
  if (!response.ok || !response.body) {
    const problem = await response.json().catch(cutOff);
    throw problem?.detail ? new Problem(problem) : cutOff();
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  try {
    for (;;) {
      const { done, value } = await reader.read().catch(cutOff);
      const lines = (unfinished + (value ?? "\n")).split("\n");
      unfinished = lines.pop() ?? "";
      yield lines.filter(Boolean);
      if (done) return;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * A download that fails says nothing about the log.
 * @returns {never}
 */
function cutOff() {
  throw new Problem({ status: 0, code: "unreachable", detail: t("Check your connection and try again.") });
}
