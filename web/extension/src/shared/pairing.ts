import type { Pairing } from '../../../protocol';

const MAX_PORTS = 10;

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
  const { pairing, port } = await chrome.storage.local.get<{ pairing?: Pairing; port?: number }>(['pairing', 'port']);
  const known = [pairing, await bundledPairing()].filter((candidate) => candidate !== undefined);
  return known.map((pairing) => (port ? { ...pairing, ports: [...new Set([port, ...pairing.ports])] } : pairing));
}

/** Keeps the pairing in a code from `tabwright pair`. False if the text is not such a code. */
export async function savePairingCode(code: string): Promise<boolean> {
  const [, first, last = first, secret] = /^tw1_(\d{1,5})(?:-(\d{1,5}))?_([0-9a-f]{64})$/.exec(code.trim()) ?? [];
  const count = Number(last) - Number(first) + 1;
  if (!secret || count < 1 || count > MAX_PORTS) return false;
  const ports = Array.from({ length: count }, (_, offset) => Number(first) + offset);
  await chrome.storage.local.set({ pairing: { format: 1, ports, secret } satisfies Pairing });
  return true;
}
