// A pairing is the secret that this extension shares with a hub, and the ports on which that hub may listen.
import type { Pairing } from '../../../protocol';

const MAX_PORTS = 10;

/** `tabwright extension` writes this file into an unpacked extension. One from a store has none. */
async function bundledPairing(): Promise<Pairing | undefined> {
  try {
    return (await (await fetch('/pairing.json')).json()) as Pairing;
  } catch {
    return undefined;
  }
}

/** The pairings to try, starting with one that the person entered. */
export async function loadPairings(): Promise<Pairing[]> {
  const { pairing, port } = await chrome.storage.local.get<{ pairing?: Pairing; port?: number }>(['pairing', 'port']);
  const known = [pairing, await bundledPairing()].filter((candidate) => candidate !== undefined);
  return known.map((pairing) => (port ? { ...pairing, ports: [...new Set([port, ...pairing.ports])] } : pairing));
}

/** Stores the pairing from a code that `tabwright pair` printed. Returns false if the text is not such a code. */
export async function savePairingCode(code: string): Promise<boolean> {
  const [, first, last = first, secret] = /^tw1_(\d{1,5})(?:-(\d{1,5}))?_([0-9a-f]{64})$/.exec(code.trim()) ?? [];
  const count = Number(last) - Number(first) + 1;
  if (!secret || count < 1 || count > MAX_PORTS) return false;
  const ports = Array.from({ length: count }, (_, offset) => Number(first) + offset);
  await chrome.storage.local.set({ pairing: { format: 1, ports, secret } satisfies Pairing });
  return true;
}
