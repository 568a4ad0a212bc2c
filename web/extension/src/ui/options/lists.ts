// The settings that are plain lists: the words that the person wants to be asked about, and the upload folders.
import type { UiCommand } from '../../shared/messages';
import { button, byId, h, onSubmit, render } from '../common/dom';
import { sendCommand } from '../common/worker-client';

function row(label: HTMLElement, item: string, remove: UiCommand): HTMLElement {
  const attributes = { class: 'small', 'aria-label': `Remove ${item}` };
  return h(
    'li',
    { class: 'line' },
    label,
    button('Remove', `${remove.do} ${item}`, () => sendCommand(remove), attributes),
  );
}

export function renderWords(words: string[]): void {
  const rows = words.map((word) =>
    row(h('span', { class: 'grow' }, word), word, { do: 'setWordListed', word, isListed: false }),
  );
  render(byId('words'), ...rows);
}

export function renderUploadFolders(folders: string[]): void {
  const rows = folders.map((folder) =>
    row(h('code', { class: 'grow' }, folder), folder, { do: 'revokeUploads', folder }),
  );
  const none = folders.length === 0 && h('li', { class: 'empty' }, 'No folders: agents cannot upload files.');
  render(byId('folders'), none, ...rows);
}

export function setUpListForms(): void {
  onSubmit('new-word', async (word, field) => {
    if (await sendCommand({ do: 'setWordListed', word, isListed: true })) field.value = '';
  });
  onSubmit('new-folder', async (folder, field) => {
    if (await sendCommand({ do: 'allowUploads', folder })) field.value = '';
  });
}
