import { button, byId, h, region, show } from '../common/dom';
import { tell } from '../common/worker-client';

function row(folder: string): HTMLElement {
  const revoke = () => tell({ do: 'revokeUploads', folder });
  const remove = button('Remove', `remove ${folder}`, revoke, { class: 'small', 'aria-label': `Remove ${folder}` });
  return h('li', { class: 'line' }, h('code', { class: 'clip', title: folder }, folder), remove);
}

export function showUploads(folders: string[]): void {
  const none = folders.length === 0 && h('li', { class: 'empty' }, 'No folders: agents cannot upload files.');
  show(region('folders'), none, ...folders.map(row));
}

export function takeNewFolders(): void {
  const folder = byId('new-folder', HTMLInputElement);
  region('add-folder').onsubmit = async (event) => {
    event.preventDefault();
    if (await tell({ do: 'allowUploads', folder: folder.value.trim() })) folder.value = '';
  };
}
