import type { BrowserIdentity } from '../../../protocol';

interface Brand {
  brand: string;
  version: string;
}

async function storedId(area: chrome.storage.StorageArea, key: string): Promise<string> {
  const stored = (await area.get<Record<string, string | undefined>>(key))[key];
  if (stored) return stored;
  const id = crypto.randomUUID();
  await area.set({ [key]: id });
  return id;
}

/** Browsers list "Chromium" and a made-up brand beside their own. */
function browserBrand(): Brand {
  const { brands } = (navigator as Navigator & { userAgentData: { brands: Brand[] } }).userAgentData;
  const real = brands.filter(({ brand }) => !/not.*brand/i.test(brand));
  return real.find(({ brand }) => brand !== 'Chromium') ?? real[0] ?? { brand: 'Chromium', version: '' };
}

export async function identify(): Promise<BrowserIdentity> {
  const [id, run, { profileName }] = await Promise.all([
    storedId(chrome.storage.local, 'profileId'),
    storedId(chrome.storage.session, 'run'),
    chrome.storage.local.get<{ profileName?: string }>('profileName'),
  ]);
  return { id, run, name: profileName ?? null, ...browserBrand() };
}
