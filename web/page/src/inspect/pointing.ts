// The banner that asks the person to point, and the element that they sent from the context menu.
import type { PointedGlobal } from '../../../pointed-element';
import type { ElementDescription, ShowPickPrompt, TakePointed } from '../../../protocol';
import { describe, elementAt } from '../dom';

/** The hub renews the banner well within this time. */
const PROMPT_LIFETIME_MS = 4000;
/** Chrome's picker lets a press through if the pointer has not moved, as with the second of a double click. */
const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick'];
const BANNER_STYLE = `all: initial; position: fixed; inset: 12px 0 auto; margin: auto; width: fit-content; max-width: 80vw;
  padding: 10px 18px; border-radius: 10px; background: #0f766e; color: #fff; box-shadow: 0 2px 12px #0006;
  font: 500 14px/1.4 system-ui, sans-serif; pointer-events: none`;

let prompt: { host: Element; timer?: ReturnType<typeof setTimeout> } | undefined;

function swallow(event: Event): void {
  if (!event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function removePrompt(): void {
  clearTimeout(prompt?.timer);
  prompt?.host.remove();
  prompt = undefined;
  for (const type of PRESS_EVENTS) removeEventListener(type, swallow, true);
}

function createBanner(text: string): Element {
  const create = () => document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  const [host, banner] = [create(), create()];
  host.style.cssText = 'display: contents !important';
  banner.style.cssText = BANNER_STYLE;
  banner.textContent = text;
  banner.role = 'alert';
  banner.popover = 'manual';
  host.attachShadow({ mode: 'closed' }).append(banner);
  document.documentElement.append(host);
  banner.showPopover();
  return host;
}

export function showPickPrompt({ text }: ShowPickPrompt): void {
  if (text === null || !prompt?.host.isConnected) removePrompt();
  if (text === null) return;
  prompt ??= { host: createBanner(text) };
  clearTimeout(prompt.timer);
  prompt.timer = setTimeout(removePrompt, PROMPT_LIFETIME_MS);
  for (const type of PRESS_EVENTS) addEventListener(type, swallow, true);
}

/** Chrome tells an extension that its menu item was chosen, but not on which element. */
export function rememberMenuTargets(): void {
  const remember = ({ isTrusted, clientX, clientY }: MouseEvent) => {
    const element = isTrusted && elementAt(clientX, clientY);
    if (element) (globalThis as PointedGlobal).menuTarget = new WeakRef(element);
  };
  addEventListener('contextmenu', remember, { capture: true, passive: true });
}

export function takePointed({ token }: TakePointed): ElementDescription | null {
  const { pointed } = globalThis as PointedGlobal;
  if (pointed?.token !== token || !pointed.element.isConnected) return null;
  pointed.outline.cancel();
  return describe(pointed.element);
}
