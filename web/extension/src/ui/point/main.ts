// The window in which the person adds a note to the element that they chose. It is the extension's own page, so that
// the site can neither read the note nor write one in the person's name.
import { markElement, type Mark } from '../../shared/marked-element';
import { byId, h, render } from '../common/dom';
import { pollState, sendCommand } from '../common/worker-client';

const query = new URLSearchParams(location.search);
const mark = JSON.parse(query.get('mark') ?? '{}') as Mark;
const { tabId, token } = mark;
const agentField = byId('agent', HTMLSelectElement);
const noteField = byId('note', HTMLTextAreaElement);
const sendButton = byId('send', HTMLButtonElement);
let element = query.get('element');
let isBusy = false;

const showElement = () => (byId('element').textContent = element || 'No element is chosen.');
showElement();

async function chooseAnother(): Promise<void> {
  if (isBusy) return;
  isBusy = sendButton.disabled = true;
  byId('element').textContent = 'Click the element in the page.';
  element = (await markElement(mark, true)) ?? element;
  isBusy = false;
  showElement();
  await chrome.windows.update(chrome.windows.WINDOW_ID_CURRENT, { focused: true });
  noteField.focus();
}

async function send(): Promise<void> {
  if (sendButton.disabled) return;
  isBusy = sendButton.disabled = true;
  if (await sendCommand({ do: 'pointAt', agent: agentField.value, tabId, token, note: noteField.value })) close();
  isBusy = false;
}

sendButton.addEventListener('click', () => void send());
byId('change').addEventListener('click', () => void chooseAnother());
byId('cancel').addEventListener('click', () => close());
addEventListener('keydown', (event) => {
  if (event.key === 'Escape') close();
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.target !== noteField) return;
  event.preventDefault();
  void send();
});

void pollState(({ overview }) => {
  const agents = (overview?.agents ?? []).filter(({ isStopped }) => !isStopped);
  const chosen = agents.find(({ id }) => id === agentField.value) ?? agents.find(({ tabs }) => tabs.includes(tabId));
  render(agentField, ...agents.map(({ id, name }) => h('option', { value: id }, name)));
  if (chosen) agentField.value = chosen.id;
  agentField.hidden = agents.length === 0;
  sendButton.disabled = isBusy || !element || agents.length === 0;
  byId('consequence').textContent = agents.length
    ? `The agent gets this tab, and may use ${query.get('site')} unless a rule of yours says otherwise.`
    : 'No agent is connected. Start one, and ask it to use the browser.';
});
