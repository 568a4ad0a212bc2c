/** Returns a function that says whether a link with `download` has been followed since it was last asked. */
export function watchDownloadLinks(signal: AbortSignal): () => boolean {
  let asked = false;
  // Unlike a click, this is also fired for a link that a script made and never put in the document.
  navigation.addEventListener('navigate', (event) => (asked ||= event.downloadRequest !== null), { signal });
  return () => {
    const wasAsked = asked;
    asked = false;
    return wasAsked;
  };
}
