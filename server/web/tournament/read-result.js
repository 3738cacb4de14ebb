// Reads a result as a director types it. Whether it can be is for the server to say.

/** @type {Record<string, number[]>} By what the first seat scored. */
const RANKS = { 1: [1, 2], "=": [1, 1], 0: [2, 1] };

/**
 * @param {string} typed
 * @param {number} seats
 * @param {number | null} [total] The discs that two players share, where results are given in discs.
 * @returns {{discs: number[]} | {ranks: number[]} | undefined}
 */
export function readResult(typed, seats, total) {
  // A Japanese keyboard gives full-width digits, and a long vowel mark for a hyphen.
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/1[/⁄]2|0?\.5/g, "=")
    .replace(/[\s\-–−ー:,、]+/g, "-");
  if (seats > 2) {
    const digits = text.replaceAll("-", "");
    return /^\d+$/.test(digits) && digits.length === seats
      ? { ranks: [...digits].map(Number) }
      : undefined;
  }
  if (/^(1-0|0-1|=-=)$/.test(text) || (!total && /^[10=]$/.test(text)))
    return { ranks: RANKS[text[0]] };
  if (!total) return undefined;
  if (/^=$/.test(text)) return { discs: [total / 2, total / 2] };
  const [, first, second] = text.match(/^(\d{1,3})?(?:-(\d{1,3}))?$/) ?? [];
  const discs = [Number(first ?? total - Number(second)), Number(second ?? total - Number(first))];
  return discs.every((count) => count >= 0) ? { discs } : undefined;
}
