// Tells the hub which browser profile this is, and whether the browser has restarted since the last connection.
import type { BrowserIdentity } from '../../../../protocol';

interface Brand {
  brand: string;
  version: string;
}

/** DevTools target ids are random, so while any of these targets exists, the browser is still in this run. */
interface RunMarker {
  run: string;
  targets: string[];
}

const MAX_MARKER_TARGETS = 100;

async function storedId(area: chrome.storage.StorageArea, key: string, make: () => Promise<string> | string) {
  const stored = (await area.get<Record<string, string | undefined>>(key))[key];
  if (stored) return stored;
  const id = await make();
  await area.set({ [key]: id });
  return id;
}

/** Session storage is cleared when the browser quits, but also when the extension reloads, which changes no tab id. */
async function previousRunIfAlive(): Promise<string | undefined> {
  const { witnesses } = await chrome.storage.local.get<{ witnesses?: RunMarker }>('witnesses');
  const targets = await chrome.debugger.getTargets();
  return targets.some(({ id }) => witnesses?.targets.includes(id)) ? witnesses?.run : undefined;
}

const currentRun = () =>
  storedId(chrome.storage.session, 'run', async () => (await previousRunIfAlive()) ?? crypto.randomUUID());

export async function storeRunMarker(): Promise<void> {
  const tabs = (await chrome.debugger.getTargets()).filter(({ tabId }) => tabId !== undefined);
  tabs.sort((one, other) => Number(other.attached) - Number(one.attached));
  const targets = tabs.slice(0, MAX_MARKER_TARGETS).map(({ id }) => id);
  await chrome.storage.local.set({ witnesses: { run: await currentRun(), targets } satisfies RunMarker });
}

/** A browser lists "Chromium" and a deliberately fake brand as well as its own. */
function browserBrand(): Brand {
  const { brands } = (navigator as Navigator & { userAgentData: { brands: Brand[] } }).userAgentData;
  const real = brands.filter(({ brand }) => !/not.*brand/i.test(brand));
  return real.find(({ brand }) => brand !== 'Chromium') ?? real[0] ?? { brand: 'Chromium', version: '' };
}

/** `tabwright browser` adds this file to its own copy of the extension. */
const isSeparateProfile = () =>
  fetch('/separate-profile').then(
    ({ ok }) => ok,
    () => false,
  );

export async function identify(): Promise<BrowserIdentity> {
  const [id, run, { profileName }] = await Promise.all([
    storedId(chrome.storage.local, 'profileId', () => crypto.randomUUID()),
    currentRun(),
    chrome.storage.local.get<{ profileName?: string }>('profileName'),
  ]);
  await storeRunMarker();
  return { id, run, name: profileName ?? null, isSeparate: await isSeparateProfile(), ...browserBrand() };
}
