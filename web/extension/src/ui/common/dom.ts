// DOM helpers for the extension's pages. Text from web pages and agents only ever becomes text nodes, never markup.

type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | boolean | undefined>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

/**
 * `key` must include everything that `onPress` depends on, because `render` keeps an old button that looks the same.
 */
export function button(label: Child, key: string, onPress: () => unknown, attributes: Attributes = {}) {
  const element = h('button', { type: 'button', 'data-key': key, ...attributes }, label);
  // The second click of a double click would land on whatever has moved under the pointer.
  element.addEventListener('click', (event) => event.detail < 2 && onPress());
  return element;
}

export function byId<Type extends HTMLElement = HTMLElement>(id: string, type?: new () => Type): Type {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page has no suitable element #${id}.`);
  return element as Type;
}

/** Calls `save` with the field's trimmed text when its form is submitted. */
export function onSubmit(fieldId: string, save: (text: string, field: HTMLInputElement) => Promise<void>): void {
  const field = byId(fieldId, HTMLInputElement);
  field.form?.addEventListener('submit', (event) => {
    event.preventDefault();
    void save(field.value.trim(), field);
  });
}

function reconcile(parent: Node, children: Node[]): void {
  children.forEach((next, index) => {
    const shown = parent.childNodes[index];
    if (!shown) parent.appendChild(next);
    else if (shown.cloneNode().isEqualNode(next.cloneNode())) reconcile(shown, [...next.childNodes]);
    else shown.replaceWith(next);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** Replaces only the nodes that differ, so that a refresh does not move the focus or interrupt a click. */
export function render(parent: HTMLElement, ...children: (Node | false | undefined)[]): void {
  const focused = document.activeElement;
  reconcile(
    parent,
    children.filter((child) => child instanceof Node),
  );
  if (focused instanceof HTMLElement && !focused.isConnected) {
    const successor = parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused.dataset.key ?? '')}"]`);
    // The focus must not fall to a neighbouring button, because a key that is held down would press that too.
    (successor ?? parent.closest<HTMLElement>('[tabindex]:not([hidden])') ?? byId('main')).focus();
  }
}

const TOAST_MS = { note: 2500, problem: 8000 };
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string, kind: keyof typeof TOAST_MS = 'note'): void {
  byId('toast').replaceChildren(h('p', { class: kind }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId('toast').replaceChildren(), TOAST_MS[kind]);
}

export function copy(text: string, what: string): Promise<void> {
  return navigator.clipboard.writeText(text).then(
    () => toast(`Copied ${what}.`),
    () => toast('The browser refused access to the clipboard.', 'problem'),
  );
}
