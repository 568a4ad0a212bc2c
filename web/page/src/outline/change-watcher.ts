// Notes where a document may have changed since it was last read.
import { shadowRootOf } from '../dom';
import { mutationListeners, untilIdle } from '../runtime/watching';
import { Noise } from './noise';

/** Past this many places it is as quick to read everything. */
const MOST_PLACES = 2000;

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
/** Events after which the target has what it was given, so that focus on it is no news. */
const HANDLING = /^(pointerdown|click|beforeinput|input|change)$/;
/** Events that switch a pseudo-class, and so may restyle what is near their target. */
const STATE_EVENTS = ['pointerover', 'pointerout', 'focusin', 'focusout', 'beforetoggle', 'toggle', 'invalid', 'reset'];
/** Events after which the target itself may look different. */
const LOOK_EVENTS = ['transitionend', 'animationend', 'load', 'slotchange', 'scroll'];

export class Dirt {
  everything = false;
  /** Elements whose children or text changed. */
  readonly content = new Set<Element>();
  /** Elements that may look different throughout. */
  readonly restyled = new Set<Element>();
  /** Elements whose state may restyle their surroundings. */
  readonly stirred = new Set<Element>();
  /** New elements, which may have listeners. */
  readonly added = new Set<Element>();

  get isEmpty(): boolean {
    return !this.everything && !this.content.size && !this.restyled.size && !this.stirred.size;
  }

  mark(set: Set<Element>, element: Element): void {
    if (set.size < MOST_PLACES) set.add(element);
    else this.everything = true;
  }
}

const holdsStyles = (node: Node) =>
  node instanceof HTMLStyleElement || (node instanceof HTMLLinkElement && node.relList.contains('stylesheet'));

let stirred = 0;

/** Grows with every mutation and event that a watcher meets, and with each new watcher. */
export const stirrings = () => stirred;

export class Watcher {
  readonly noise = new Noise();
  /** The element that input last went to. */
  handled?: Element;
  private dirt = new Dirt();
  private input?: Event;
  private fragment: Element | null = null;
  private readonly roots = new WeakSet<Node>();
  private readonly signal = untilIdle();
  private readonly observer = new MutationObserver((records) => this.noteMutations(records));

  constructor() {
    stirred++;
    this.watch(document);
    const { signal } = this;
    signal.addEventListener('abort', () => this.observer.disconnect());
    addEventListener('resize', () => (this.dirt.everything = true), { signal });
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
    for (const type of [...INPUT_EVENTS, ...STATE_EVENTS, ...LOOK_EVENTS])
      root.addEventListener(type, this.noteEvent, options);
  }

  beginAction(): void {
    this.peek();
    this.handled = undefined;
    this.noise.beginAction();
  }

  peek(): Dirt {
    this.noteMutations(this.observer.takeRecords());
    return this.dirt;
  }

  take(): Dirt {
    const dirt = this.peek();
    this.dirt = new Dirt();
    return dirt;
  }

  private noteFragment(): void {
    const targets = [this.fragment, (this.fragment = location.hash ? document.querySelector(':target') : null)];
    for (const target of targets) if (target) this.noteState(target);
  }

  private noteState(element: Element): void {
    this.dirt.mark(this.dirt.stirred, element);
  }

  private readonly noteEvent = (event: Event): void => {
    stirred++;
    const { type, target } = event;
    if (!(target instanceof Element)) return;
    if (LOOK_EVENTS.includes(type)) {
      if (holdsStyles(target)) this.dirt.everything = true;
      // Scrolling changes what can be seen only where a person cannot scroll.
      else if (type !== 'scroll' || getComputedStyle(target).overflow === 'hidden')
        this.dirt.mark(this.dirt.restyled, target);
      return;
    }
    if (INPUT_EVENTS.includes(type) && event.isTrusted) this.input = event;
    if (HANDLING.test(type)) this.handled = target;
    if (/toggle|reset/.test(type)) this.dirt.mark(this.dirt.restyled, target);
    this.noteState(target);
  };

  private noteMutations(records: MutationRecord[]): void {
    if (!records.length) return;
    stirred++;
    mutationListeners.forEach((listener) => listener(records));
    // Observers run after each listener, while its event is still being dispatched.
    if (records.length <= MOST_PLACES) this.noise.record(records, Boolean(this.input?.eventPhase));
    for (const record of records) {
      if (this.dirt.everything && this.dirt.added.size >= MOST_PLACES) return;
      this.noteMutation(record);
    }
  }

  private noteMutation({ type, target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
    const { dirt } = this;
    const node = type === 'characterData' ? target.parentNode : target;
    const element = node instanceof ShadowRoot ? node.host : node;
    if (node instanceof Document || (element && holdsStyles(element))) dirt.everything = true;
    if (!(element instanceof Element)) return;
    if (attributeName !== null) {
      if (element.getAttribute(attributeName) === oldValue && oldValue !== null) return;
      dirt.mark(dirt.restyled, element);
      return this.noteState(element);
    }
    // A host's children are drawn wherever its slots are.
    dirt.mark(node === element && shadowRootOf(element) ? dirt.restyled : dirt.content, element);
    for (const child of addedNodes) {
      if (holdsStyles(child)) dirt.everything = true;
      else if (child instanceof Element) dirt.mark(dirt.added, child);
    }
    for (const child of removedNodes) if (holdsStyles(child)) dirt.everything = true;
  }
}
