/** A console that no page has patched, and whose messages the hub knows for its own. */
export function traceConsole(): Console {
  return (console as Console & { context(name: string): Console }).context('tabwright');
}
