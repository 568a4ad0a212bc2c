/** A generated table of calls: each method's request and reply. */
type CallTable = Record<string, [unknown, unknown]>;

/** Rust's `()` arrives as `null`; a handler just returns nothing. */
type Returned<Reply> = [Reply] extends [null] ? unknown : Reply;

/** One function for each call in the table, so that a call without a handler fails to compile. */
export type Handlers<Calls extends CallTable> = {
  [Method in keyof Calls]: (
    request: Calls[Method][0],
  ) => Returned<Calls[Method][1]> | Promise<Returned<Calls[Method][1]>>;
};

/** JSON that Rust can read: `serde_json` refuses the lone surrogates that pages can hold. */
export function toWellFormedJson(value: unknown): string {
  // `JSON.stringify` escapes surrogates only when they are alone.
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|\\)/g, (escape) => (escape === '\\\\' ? escape : '\ufffd'));
}
