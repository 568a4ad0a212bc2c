// Chrome raises its window for any tab that a page opens, even in the background. So the default action of a link or
// form that would open one is held, and the extension opens the tab instead. The page's handlers see the plain click.
import type { NewTabRequest } from '../../../protocol';
import { afterPage } from '../input/events';

/** Chrome's popup blocker allows one for each press, and an action has few presses. */
const MAX_NEW_TABS = 3;
const MIDDLE_BUTTON = 1;

const isBlank = (target: string) =>
  (target || document.querySelector('base[target]')?.getAttribute('target'))?.toLowerCase() === '_blank';

function referrerPolicyOf(own: string, rel: DOMTokenList): string {
  const ofPage = [...document.querySelectorAll<HTMLMetaElement>('meta[name=referrer]')].at(-1)?.content;
  return rel.contains('noreferrer') ? 'no-referrer' : own || (ofPage ?? '');
}

export function visit(url: string, referrerPolicy: string): NewTabRequest {
  return { url, from: location.href, referrerPolicy, form: null };
}

/** A tab that the extension opens has no `opener`, so a link that asks for one is left alone. */
function ofLink(event: MouseEvent): NewTabRequest | undefined {
  const link = event
    .composedPath()
    .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  if (!link?.href || link.hasAttribute('download') || event.altKey) return undefined;
  const isForced = event.button === MIDDLE_BUTTON || event.ctrlKey || event.metaKey || event.shiftKey;
  const opensTab = isForced || (event.type === 'click' && isBlank(link.target) && !link.relList.contains('opener'));
  return opensTab ? visit(link.href, referrerPolicyOf(link.referrerPolicy, link.relList)) : undefined;
}

function ofForm({ target: form, submitter }: SubmitEvent): NewTabRequest | undefined {
  if (!(form instanceof HTMLFormElement)) return undefined;
  // A field named `action` or `method` hides the form's property of that name.
  const setting = (name: string) =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? '';
  const method = setting('method').toLowerCase() || 'get';
  if (!isBlank(setting('target')) || method === 'dialog' || /\bopener\b/.test(setting('rel'))) return undefined;
  const entries = [...new FormData(form, submitter)];
  const fields = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  // A file cannot be handed to another tab.
  if (fields.length < entries.length) return undefined;
  const policy = /\bnoreferrer\b/.test(setting('rel'))
    ? 'no-referrer'
    : referrerPolicyOf('', document.createElement('a').relList);
  const url = new URL(setting('action') || location.href, document.baseURI).href;
  return { ...visit(url, policy), form: { method, encoding: setting('enctype'), fields } };
}

export class NewTabs {
  /** What the hub has yet to be told of. */
  readonly held: NewTabRequest[] = [];
  private count = 0;

  constructor(signal: AbortSignal) {
    const holdDefault =
      <E extends Event>(requestOf: (event: E) => NewTabRequest | undefined) =>
      (event: E) =>
        afterPage(event, () => {
          const request = event.defaultPrevented ? undefined : requestOf(event);
          if (request && this.hold(request)) event.preventDefault();
        });
    const options = { capture: true, signal };
    for (const type of ['click', 'auxclick'] as const) addEventListener(type, holdDefault(ofLink), options);
    addEventListener('submit', holdDefault(ofForm), options);
  }

  /** Returns false if it is left to Chrome. The new tab stands in for this document, which must have a web address. */
  hold(request: NewTabRequest): boolean {
    const isWeb = (url: string) => /^https?:/.test(url);
    const mayOpen = navigator.userActivation.isActive && origin !== 'null' && this.count < MAX_NEW_TABS;
    if (!mayOpen || !isWeb(request.url) || !isWeb(request.from)) return false;
    this.count++;
    this.held.push(request);
    return true;
  }
}
