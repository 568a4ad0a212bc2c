// The words that the person wants to be asked about.
import { button, byId, h, region, show } from '../common/dom';
import { tell } from '../common/worker-client';

function row(word: string): HTMLElement {
  const unlist = () => tell({ do: 'setWordListed', word, isListed: false });
  const remove = button('Remove', `unlist ${word}`, unlist, { class: 'small', 'aria-label': `Remove ${word}` });
  return h('li', { class: 'line' }, h('span', { class: 'grow' }, word), remove);
}

export function showWords(words: string[]): void {
  show(region('words'), ...words.map(row));
}

export function takeNewWords(): void {
  const word = byId('new-word', HTMLInputElement);
  region('add-word').onsubmit = async (event) => {
    event.preventDefault();
    if (await tell({ do: 'setWordListed', word: word.value, isListed: true })) word.value = '';
  };
}
