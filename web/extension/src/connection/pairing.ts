import type { Pairing } from '../../../protocol';

/** Written beside the worker by `tabwright extension`. A copy from a store has none. */
async function bundledPairing(): Promise<Pairing | undefined> {
  try {
    return (await (await fetch('/pairing.json')).json()) as Pairing;
  } catch {
    return undefined;
  }
}

/** Every pairing worth trying, the person's own first. */
export async function pairings(): Promise<Pairing[]> {
  const { pairing } = await chrome.storage.local.get<{ pairing?: Pairing }>('pairing');
  return [pairing, await bundledPairing()].filter((candidate) => candidate !== undefined);
}
