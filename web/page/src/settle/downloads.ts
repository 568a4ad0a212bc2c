import { Flag } from './flag';

/** The flag is raised when a link with `download` is followed. */
export function watchDownloadLinks(signal: AbortSignal): Flag {
  const asked = new Flag();
  // Unlike a click, this is also fired for a link that a script made and never put in the document.
  navigation.addEventListener('navigate', (event) => (asked.isSet ||= event.downloadRequest !== null), { signal });
  return asked;
}
