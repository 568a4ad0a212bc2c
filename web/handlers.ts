/** A generated table that maps each method to its request and reply types. */
type CallTable = Record<string, [unknown, unknown]>;

/** A reply of Rust's `()` is typed as `null`. Its handler need not return anything. */
type Returned<Reply> = [Reply] extends [null] ? unknown : Reply;

/** One function for each call in the table, so that a call without a handler fails to compile. */
export type Handlers<Calls extends CallTable> = {
  [Method in keyof Calls]: (
    request: Calls[Method][0],
  ) => Returned<Calls[Method][1]> | Promise<Returned<Calls[Method][1]>>;
};

/**
 * Serialises to JSON that Rust can read. Pages can hold lone surrogates, which `serde_json` rejects, so they are
 * replaced.
 */
export function toWellFormedJson(value: unknown): string {
  // `JSON.stringify` escapes only lone surrogates, so any escaped surrogate is a lone one.
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|\\)/g, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}
