/** False in an isolated world from before the extension was reloaded. Such a world lasts as long as its document. */
export function hasExtension(): boolean {
  return Boolean(globalThis.chrome?.runtime?.id);
}
