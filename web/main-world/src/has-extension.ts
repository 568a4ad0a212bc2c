/** False in a world that an earlier load of the extension left behind. Such a world lives as long as its document. */
export function hasExtension(): boolean {
  return Boolean(globalThis.chrome?.runtime?.id);
}
