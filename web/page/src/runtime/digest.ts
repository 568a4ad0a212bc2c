/** Two 32-bit multiplicative hashes, which stand for a long text. Macros store them, so they must never change. */
export function digestOf(text: string): string {
  let [low, high] = [0x811c9dc5, text.length];
  for (let n = 0; n < text.length; n++) {
    low = Math.imul(low ^ text.charCodeAt(n), 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + text.charCodeAt(n), 0x5bd1e995);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}
