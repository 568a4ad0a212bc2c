// Chrome raises its window for any tab that a page opens, even a background tab. So the default action of a link or
// form that would open one is prevented, and the extension opens the tab instead. The page's listeners are unaffected.
import type { NewTabRequest } from '../../../protocol';
import { afterPage } from '../input/events';
import { holdForRelatedTab, prepareExistingTarget, type HeldNavigation } from './related-tab';

/** Chrome's popup blocker allows one tab for each click or key press, and an action has few of those. */
const MAX_NEW_TABS = 3;
const MIDDLE_BUTTON = 1;

const hasToken = (rel: string, token: string) => rel.toLowerCase().split(/\s+/).includes(token);

/** This window and the windows around it, as far as they have its origin. */
function sameOriginWindows(): Window[] {
  const windows: Window[] = [];
  for (let at: Window | null | undefined = window; at; at = at.frameElement?.ownerDocument.defaultView)
    windows.push(at);
  return windows;
}

/** A `srcdoc` or blank frame has no address of its own, so its requests count as those of the document around it. */
const sourceUrl = () => sameOriginWindows().find((at) => at.location.protocol !== 'about:')?.location.href ?? '';

/** A tab that the extension opens has no sandbox, so the frame must be one that may open such a tab. */
function sandboxAllowsTabs(): boolean {
  return sameOriginWindows().every(({ frameElement }) => {
    const sandbox = frameElement?.getAttribute('sandbox') ?? null;
    return sandbox === null || ['allow-popups', 'allow-popups-to-escape-sandbox'].every((it) => hasToken(sandbox, it));
  });
}

function referrerPolicyOf(rel: string, ownPolicy = ''): string {
  if (hasToken(rel, 'noreferrer') || location.href === 'about:blank') return 'no-referrer';
  const policyOf = ({ document }: Window) =>
    [...document.querySelectorAll<HTMLMetaElement>('meta[name=referrer]')].at(-1)?.content;
  // Only a `srcdoc` frame inherits its policy.
  const inherited = location.protocol === 'about:' ? sameOriginWindows().map(policyOf).find(Boolean) : policyOf(window);
  return ownPolicy || (inherited ?? '');
}

/** A request to load `url` in a tab that has no name and no opener. */
export function visit(url: string, referrerPolicy: string): NewTabRequest {
  return { url, from: sourceUrl(), referrerPolicy, windowName: '', token: null, form: null };
}

/** Applies an element's `target` and `rel` to its request. Returns undefined if it needs no new tab. */
function withTarget(request: NewTabRequest, ownTarget: string, rel: string): HeldNavigation | undefined {
  const target = ownTarget || document.querySelector('base[target]')?.getAttribute('target');
  if (!target || /^_(self|parent|top)$/i.test(target) || !canOpen(request)) return undefined;
  const isBlank = target.toLowerCase() === '_blank';
  if (!isBlank && prepareExistingTarget(target)) return undefined;
  const keepsOpener =
    !hasToken(rel, 'noopener') && !hasToken(rel, 'noreferrer') && (!isBlank || hasToken(rel, 'opener'));
  return { request: { ...request, windowName: isBlank ? '' : target }, keepsOpener };
}

function linkNavigation(event: MouseEvent): HeldNavigation | undefined {
  const link = event
    .composedPath()
    .find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  if (!link?.href || link.hasAttribute('download') || event.altKey) return undefined;
  const request = visit(link.href, referrerPolicyOf(link.rel, link.referrerPolicy));
  // With these, Chrome ignores the link's target and gives the new tab no opener.
  const isForced = event.button === MIDDLE_BUTTON || event.ctrlKey || event.metaKey || event.shiftKey;
  if (isForced) return { request, keepsOpener: false };
  const held = event.type === 'click' ? withTarget(request, link.target, link.rel) : undefined;
  return held && { ...held, linkReferrerPolicy: link.referrerPolicy };
}

function formNavigation({ target: form, submitter }: SubmitEvent): HeldNavigation | undefined {
  if (!(form instanceof HTMLFormElement)) return undefined;
  // A field named `action` or `method` hides the form's property of that name, so the attributes are read.
  const attribute = (name: string) =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? '';
  const method = attribute('method').toLowerCase() || 'get';
  const url = URL.parse(attribute('action') || location.href, document.baseURI)?.href;
  if (!url || method === 'dialog') return undefined;
  const held = withTarget(visit(url, referrerPolicyOf(attribute('rel'))), attribute('target'), attribute('rel'));
  if (!held) return undefined;

  const entries = [...new FormData(form, submitter)];
  const fields = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  held.request.form = { method, encoding: attribute('enctype'), fields };
  // The extension can only submit text, and only as UTF-8.
  const charset = attribute('accept-charset') || document.characterSet;
  return fields.length === entries.length && /^utf-?8\b/i.test(charset)
    ? held
    : { ...held, form: { entries, charset } };
}

/** Whether Chrome's popup blocker would allow the tab, and the extension can imitate a request from this document. */
function canOpen({ url, from }: NewTabRequest): boolean {
  const isWeb = origin !== 'null' && /^https?:/.test(url) && /^https?:/.test(from);
  return isWeb && navigator.userActivation.isActive && sandboxAllowsTabs();
}

export class NewTabs {
  /** The requests that have not been reported to the hub yet. */
  readonly held: NewTabRequest[] = [];
  private count = 0;

  constructor(signal: AbortSignal) {
    const intercept =
      <E extends Event>(navigationOf: (event: E) => HeldNavigation | undefined) =>
      (event: E) =>
        afterPage(event, () => {
          const held = event.defaultPrevented ? undefined : navigationOf(event);
          if (!held || !this.hold(held.request)) return;
          event.preventDefault();
          if (held.keepsOpener || held.form) held.request.token = holdForRelatedTab(held);
        });
    const options = { capture: true, signal };
    for (const type of ['click', 'auxclick'] as const) addEventListener(type, intercept(linkNavigation), options);
    addEventListener('submit', intercept(formNavigation), options);
  }

  /** Queues the request for the extension. Returns false if opening the tab is left to Chrome. */
  hold(request: NewTabRequest): boolean {
    if (!canOpen(request) || this.count >= MAX_NEW_TABS) return false;
    this.count++;
    this.held.push(request);
    return true;
  }
}
