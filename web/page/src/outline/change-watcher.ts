// Records where a document may have changed since it was last read.
import { shadowRootOf } from '../dom';
import { mutationListeners, watchSignal } from '../runtime/watching';
import { NoiseFilter } from './noise';

/** With more changed elements than this, rereading everything is just as fast. */
const MAX_DIRTY_ELEMENTS = 2000;

const INPUT_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'keydown',
  'keyup',
  'beforeinput',
  'input',
  'change',
  'submit',
  'drop',
];
/** Events whose target is the action's input target. A receipt does not report focus moving there. */
const TARGETING_EVENTS = /^(pointerdown|click|beforeinput|input|change)$/;
/** Events that toggle a pseudo-class, and so may restyle elements near their target. */
const STATE_EVENTS = ['pointerover', 'pointerout', 'focusin', 'focusout', 'beforetoggle', 'toggle', 'invalid', 'reset'];
/** Events after which the target itself may look different. */
const APPEARANCE_EVENTS = ['transitionend', 'animationend', 'load', 'slotchange', 'scroll'];

export class DirtySet {
  everything = false;
  /** Elements whose children or text changed. */
  readonly content = new Set<Element>();
  /** Elements whose whole subtree may look different. */
  readonly restyled = new Set<Element>();
  /** Elements whose state changed, which may restyle their neighbours. */
  readonly stateChanged = new Set<Element>();
  /** New elements, which may have listeners. */
  readonly added = new Set<Element>();

  get isEmpty(): boolean {
    return !this.everything && !this.content.size && !this.restyled.size && !this.stateChanged.size;
  }

  mark(set: Set<Element>, element: Element): void {
    if (set.size < MAX_DIRTY_ELEMENTS) set.add(element);
    else this.everything = true;
  }
}

const holdsStyles = (node: Node) =>
  node instanceof HTMLStyleElement || (node instanceof HTMLLinkElement && node.relList.contains('stylesheet'));

let changes = 0;

/** A counter that grows with every observed mutation or event, and with each new watcher. */
export const changeCount = () => changes;

export class ChangeWatcher {
  readonly noise = new NoiseFilter();
  /** The element that received the latest input. */
  inputTarget?: Element;
  private dirty = new DirtySet();
  private input?: Event;
  private fragment: Element | null = null;
  private readonly roots = new WeakSet<Node>();
  private readonly signal = watchSignal();
  private readonly observer = new MutationObserver((records) => this.noteMutations(records));

  constructor() {
    changes++;
    this.watch(document);
    const { signal } = this;
    signal.addEventListener('abort', () => this.observer.disconnect());
    addEventListener('resize', () => (this.dirty.everything = true), { signal });
    addEventListener('hashchange', () => this.noteFragment(), { signal });
    this.noteFragment();
  }

  watch(root: Document | ShadowRoot): void {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    this.observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
      attributeOldValue: true,
    });
    const options = { capture: true, passive: true, signal: this.signal };
    for (const type of [...INPUT_EVENTS, ...STATE_EVENTS, ...APPEARANCE_EVENTS])
      root.addEventListener(type, this.noteEvent, options);
  }

  beginAction(): void {
    this.peek();
    this.inputTarget = undefined;
    this.noise.beginAction();
  }

  peek(): DirtySet {
    this.noteMutations(this.observer.takeRecords());
    return this.dirty;
  }

  take(): DirtySet {
    const dirty = this.peek();
    this.dirty = new DirtySet();
    return dirty;
  }

  private noteFragment(): void {
    const targets = [this.fragment, (this.fragment = location.hash ? document.querySelector(':target') : null)];
    for (const target of targets) if (target) this.noteState(target);
  }

  private noteState(element: Element): void {
    this.dirty.mark(this.dirty.stateChanged, element);
  }

  private readonly noteEvent = (event: Event): void => {
    changes++;
    const { type, target } = event;
    if (!(target instanceof Element)) return;
    if (APPEARANCE_EVENTS.includes(type)) {
      if (holdsStyles(target)) this.dirty.everything = true;
      // Content that a person can scroll to is listed anyway, so scrolling matters only with `overflow: hidden`.
      else if (type !== 'scroll' || getComputedStyle(target).overflow === 'hidden')
        this.dirty.mark(this.dirty.restyled, target);
      return;
    }
    if (INPUT_EVENTS.includes(type) && event.isTrusted) this.input = event;
    if (TARGETING_EVENTS.test(type)) this.inputTarget = target;
    if (/toggle|reset/.test(type)) this.dirty.mark(this.dirty.restyled, target);
    this.noteState(target);
  };

  private noteMutations(records: MutationRecord[]): void {
    if (!records.length) return;
    changes++;
    mutationListeners.forEach((listener) => listener(records));
    // Mutation observers run after each listener, while the event is still being dispatched and `eventPhase` is not
    // zero.
    if (records.length <= MAX_DIRTY_ELEMENTS) this.noise.record(records, Boolean(this.input?.eventPhase));
    for (const record of records) {
      if (this.dirty.everything && this.dirty.added.size >= MAX_DIRTY_ELEMENTS) return;
      this.noteMutation(record);
    }
  }

  private noteMutation({ type, target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
    const { dirty } = this;
    const node = type === 'characterData' ? target.parentNode : target;
    const element = node instanceof ShadowRoot ? node.host : node;
    if (node instanceof Document || (element && holdsStyles(element))) dirty.everything = true;
    if (!(element instanceof Element)) return;
    if (attributeName !== null) {
      if (element.getAttribute(attributeName) === oldValue && oldValue !== null) return;
      dirty.mark(dirty.restyled, element);
      // A grid sorts its rows and cells by giving them other numbers, which changes the order within their parent.
      const isRenumbered = attributeName === 'aria-rowindex' || attributeName === 'aria-colindex';
      if (isRenumbered && element.parentElement) dirty.mark(dirty.content, element.parentElement);
      return this.noteState(element);
    }
    // A shadow host's children may be displayed in any of its slots, so the whole host is reread.
    dirty.mark(node === element && shadowRootOf(element) ? dirty.restyled : dirty.content, element);
    for (const child of addedNodes) {
      if (holdsStyles(child)) dirty.everything = true;
      else if (child instanceof Element) dirty.mark(dirty.added, child);
    }
    for (const child of removedNodes) if (holdsStyles(child)) dirty.everything = true;
  }
}
