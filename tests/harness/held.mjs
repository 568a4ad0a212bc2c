/** A route that answers with `content` only once the test has released it. */
export function held(content = 'done') {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { release, route: () => released.then(() => content) };
}
