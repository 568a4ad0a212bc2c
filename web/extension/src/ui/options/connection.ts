// The settings that are stored in this browser profile instead of in the hub: its name, the port and the pairing.
import { savePairingCode } from '../../shared/pairing';
import { byId, onSubmit, toast } from '../common/dom';
import { sendCommand } from '../common/worker-client';

async function reconnect(saved: string): Promise<void> {
  toast(saved);
  await sendCommand({ do: 'reconnect' });
}

/** The field's id is also its storage key. Saving an empty field restores the default. */
async function bindToStorage(key: string, read: (text: string) => string | number, saved: string): Promise<void> {
  const field = byId(key, HTMLInputElement);
  onSubmit(key, async (text) => {
    await (text ? chrome.storage.local.set({ [key]: read(text) }) : chrome.storage.local.remove(key));
    await reconnect(saved);
  });
  field.value = String((await chrome.storage.local.get<Record<string, string | number | undefined>>(key))[key] ?? '');
}

function setUpPairingForm(): void {
  onSubmit('pairing', async (code, field) => {
    if (!(await savePairingCode(code))) return toast('That is not a pairing code. Copy its whole line.', 'problem');
    field.value = '';
    await reconnect('Saved the pairing.');
  });
}

function setUpResetDialog(): void {
  const dialog = byId('reset-dialog', HTMLDialogElement);
  byId('reset').onclick = () => dialog.showModal();
  byId('reset-confirm').onclick = async () => {
    if (await sendCommand({ do: 'resetSecrets' })) toast('The connection secrets are new.');
  };
}

export function setUpConnectionSettings(): void {
  void bindToStorage('profileName', String, 'Saved the name.');
  void bindToStorage('port', Number, 'Saved the port.');
  setUpPairingForm();
  setUpResetDialog();
}
