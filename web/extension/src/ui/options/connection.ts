// The settings that this profile keeps for itself: its name, and how it finds the hub.
import { savePairingCode } from '../../shared/pairing';
import { byId, region, toast } from '../common/dom';
import { tell } from '../common/worker-client';

function onSubmit(field: HTMLInputElement, save: (text: string) => Promise<void>): void {
  field.form?.addEventListener('submit', (event) => {
    event.preventDefault();
    void save(field.value.trim());
  });
}

async function takeEffect(saved: string): Promise<void> {
  toast(saved);
  await tell({ do: 'reconnect' });
}

/** An empty field goes back to the default. */
async function keepInStorage(key: string, read: (text: string) => string | number, saved: string): Promise<void> {
  const field = byId(key, HTMLInputElement);
  onSubmit(field, async (text) => {
    await (text ? chrome.storage.local.set({ [key]: read(text) }) : chrome.storage.local.remove(key));
    await takeEffect(saved);
  });
  field.value = String((await chrome.storage.local.get<Record<string, string | number | undefined>>(key))[key] ?? '');
}

function takePairingCodes(): void {
  const field = byId('pairing', HTMLInputElement);
  onSubmit(field, async (code) => {
    if (!(await savePairingCode(code))) return toast('That is not a pairing code. Copy its whole line.', 'problem');
    field.value = '';
    await takeEffect('Saved the pairing.');
  });
}

function offerNewSecrets(): void {
  const dialog = byId('reset-dialog', HTMLDialogElement);
  region('reset').onclick = () => dialog.showModal();
  region('reset-confirm').onclick = async () => {
    if (await tell({ do: 'resetSecrets' })) toast('The connection secrets are new.');
  };
}

export function takeConnectionSettings(): void {
  void keepInStorage('profileName', String, 'Saved the name.');
  void keepInStorage('port', Number, 'Saved the port.');
  takePairingCodes();
  offerNewSecrets();
}
