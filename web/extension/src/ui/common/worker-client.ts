// A page's line to the worker.
import type { PageMessage, View } from '../../shared/messages';
import { toast } from './dom';

const REFRESH_MS = 500;

let render: (view: View) => unknown = () => {};
let lastSent = 0;
let lastShown = 0;

/** Gives the answer if it was carried out. If not, the person has been told why. */
export async function tell(message: PageMessage): Promise<View | undefined> {
  const number = ++lastSent;
  // It fails while Chrome replaces the worker.
  const view = await chrome.runtime.sendMessage<PageMessage, View | undefined>(message).catch(() => undefined);
  if (view && number > lastShown) {
    lastShown = number;
    await render(view);
  }
  const problem = view ? view.problem : 'The extension did not answer. Try again.';
  if (problem && message.do !== 'look') toast(problem, 'problem');
  return problem ? undefined : view;
}

export async function keepShowing(renderView: (view: View) => unknown): Promise<never> {
  render = renderView;
  for (;;) {
    await tell({ do: 'look' });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
