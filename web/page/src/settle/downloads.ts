import { Flag } from './flag';

/** Returns a flag that is set when a link with the `download` attribute is followed. */
export function watchDownloadLinks(signal: AbortSignal): Flag {
  const asked = new Flag();
  // Unlike `click`, this event also fires for a link that a script created and never attached.
  navigation.addEventListener('navigate', (event) => (asked.isSet ||= event.downloadRequest !== null), { signal });
  return asked;
}
