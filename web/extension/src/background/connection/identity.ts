import type { BrowserIdentity } from '../../../../protocol';

interface Brand {
  brand: string;
  version: string;
}

/** Shows, for as long as any of the targets lives, that the browser has not restarted. Their ids are random. */
interface RunWitnesses {
  run: string;
  targets: string[];
}

const MAX_WITNESSES = 100;

async function storedId(area: chrome.storage.StorageArea, key: string, make: () => Promise<string> | string) {
  const stored = (await area.get<Record<string, string | undefined>>(key))[key];
  if (stored) return stored;
  const id = await make();
  await area.set({ [key]: id });
  return id;
}

/** Session storage ends with the browser, but also when the extension reloads, which leaves every tab as it was. */
async function survivingRun(): Promise<string | undefined> {
  const { witnesses } = await chrome.storage.local.get<{ witnesses?: RunWitnesses }>('witnesses');
  const targets = await chrome.debugger.getTargets();
  return targets.some(({ id }) => witnesses?.targets.includes(id)) ? witnesses?.run : undefined;
}

const currentRun = () =>
  storedId(chrome.storage.session, 'run', async () => (await survivingRun()) ?? crypto.randomUUID());

export async function noteRunWitnesses(): Promise<void> {
  const tabs = (await chrome.debugger.getTargets()).filter(({ tabId }) => tabId !== undefined);
  tabs.sort((one, other) => Number(other.attached) - Number(one.attached));
  const targets = tabs.slice(0, MAX_WITNESSES).map(({ id }) => id);
  await chrome.storage.local.set({ witnesses: { run: await currentRun(), targets } satisfies RunWitnesses });
}

/** Browsers list "Chromium" and a made-up brand beside their own. */
function browserBrand(): Brand {
  const { brands } = (navigator as Navigator & { userAgentData: { brands: Brand[] } }).userAgentData;
  const real = brands.filter(({ brand }) => !/not.*brand/i.test(brand));
  return real.find(({ brand }) => brand !== 'Chromium') ?? real[0] ?? { brand: 'Chromium', version: '' };
}

export async function identify(): Promise<BrowserIdentity> {
  const [id, run, { profileName }] = await Promise.all([
    storedId(chrome.storage.local, 'profileId', () => crypto.randomUUID()),
    currentRun(),
    chrome.storage.local.get<{ profileName?: string }>('profileName'),
  ]);
  await noteRunWitnesses();
  return { id, run, name: profileName ?? null, ...browserBrand() };
}
