// Lists the tab groups, with buttons that copy their links.
import { button, copy, h, byId, render } from '../common/dom';

/** The title comes from a web page, so it is escaped. */
function markdownLink({ title, url = '' }: chrome.tabs.Tab): string {
  const text = (title || url).replace(/[\\`*_[\]<>&~|!]/g, '\\$&');
  const target = url.replace(/[()\\\s<>]/g, (mark) => `%${mark.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `- [${text}](${target})`;
}

const FORMATS: Record<string, (tab: chrome.tabs.Tab) => string> = {
  URLs: ({ url = '' }) => url,
  Markdown: markdownLink,
};

function row({ id, title, color }: chrome.tabGroups.TabGroup): HTMLElement {
  const name = title || 'Unnamed group';
  const buttons = Object.entries(FORMATS).map(([format, line]) => {
    const copyLinks = async () => {
      const tabs = await chrome.tabs.query({ groupId: id });
      await copy(tabs.map(line).join('\n'), tabs.length === 1 ? '1 link' : `${tabs.length} links`);
    };
    return button(format, `${id} ${format}`, copyLinks, { class: 'small', 'aria-label': `Copy ${name} as ${format}` });
  });
  return h(
    'li',
    { class: 'line' },
    h('span', { class: `dot ${color}` }),
    h('span', { class: 'grow' }, name),
    ...buttons,
  );
}

export async function renderGroups(): Promise<void> {
  const groups = await chrome.tabGroups.query({});
  byId('groups-section').hidden = groups.length === 0;
  render(byId('groups'), ...groups.map(row));
}
