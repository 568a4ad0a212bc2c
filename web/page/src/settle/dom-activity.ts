// Tracks the DOM changes that one action causes, to find its spinners and side effects.
import type { SideEffect } from '../../../protocol';
import { focusedElement, rootOf } from '../dom';
import { takesText } from '../input/field-kinds';
import { mutationListeners } from '../runtime/watching';
import { ContentChanges } from './content-changes';
import { animatedSpinners, hasBusyText, isMarkedBusy, isShowing, spinnersIn } from './spinners';
import type { Tracker } from './tracker';

/** Only this many mutations of a batch are searched for spinners and changes of appearance. */
const MAX_RECORDS = 300;
const MAX_ELEMENTS_FOR_TEXT = 30;
const MAX_REMEMBERED = 200;
/** UI libraries set these classes and attributes on hover and focus, whether or not a click does anything. */
const POINTER_STATE = /[\w-]*(focus|hover|ripple)[\w-]*/gi;

const withoutPointerState = (value: string | null) =>
  (value ?? '').replace(POINTER_STATE, '').trim().replace(/\s+/g, ' ');

export class DomActivity {
  readonly content = new ContentChanges(-Infinity);
  private readonly title = document.title;
  private readonly earlierSpinners = new Set(animatedSpinners());
  private readonly spinners = new Set<Element>();
  /** The original value of each attribute that the action changed. */
  private readonly attributes = new Map<Element, Map<string, string | null>>();
  private readonly addedElements = new Set<Node>();
  private readonly effects = new Set<SideEffect>();
  /** Whether the action has changed the DOM at all. */
  hasMutations = false;
  private wasPressed = false;

  constructor(
    private readonly tracker: Tracker,
    private readonly onChange: () => void,
    signal: AbortSignal,
  ) {
    mutationListeners.add(this.note);
    signal.addEventListener('abort', () => mutationListeners.delete(this.note));
    const options = { capture: true, passive: true, signal };
    for (const type of ['play', 'pause', 'volumechange'])
      addEventListener(type, () => this.effects.add('media'), options);
    addEventListener('pointerdown', () => (this.wasPressed = true), options);
    addEventListener('fullscreenchange', () => this.effects.add('style'), options);
    // Scrolling the target into view is not a side effect, so count only scrolling after the press.
    const watchScrolling = () => addEventListener('scroll', () => this.effects.add('scroll'), options);
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, watchScrolling, { ...options, once: true });
  }

  private readonly note = (records: MutationRecord[]): void => {
    const hasChanged = this.content.note(records);
    // Mutation observers run in the task that made the change, so the tracker still knows what caused it.
    if (!this.tracker.send('isBackground')) {
      this.hasMutations = true;
      for (const record of records.slice(0, MAX_RECORDS)) this.noteCaused(record);
    } else if (!hasChanged) return;
    this.onChange();
  };

  private noteCaused({ target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
    const element = target instanceof Element ? target : target.parentElement;
    if (!element) return;
    if (attributeName !== null) {
      if (attributeName === 'src' && element instanceof HTMLImageElement) this.effects.add('picture');
      if (attributeName === 'aria-busy' || element === document.body) this.noteSpinners([element]);
      // A page may show an existing spinner by changing one of these attributes.
      else if (/^(class|style|hidden)$/.test(attributeName) && element.childElementCount <= 2) {
        if (isMarkedBusy(element) || hasBusyText(element)) this.noteSpinners([element]);
      }
      if (this.attributes.size >= MAX_REMEMBERED) return;
      const known = this.attributes.get(element) ?? new Map<string, string | null>();
      if (!known.has(attributeName)) this.attributes.set(element, known.set(attributeName, oldValue));
      return;
    }
    if (hasBusyText(element)) this.noteSpinners([element]);
    for (const node of Iterator.from(addedNodes).take(MAX_RECORDS)) {
      if (!(node instanceof Element)) continue;
      this.noteSpinners(spinnersIn(node, MAX_ELEMENTS_FOR_TEXT));
      if (this.addedElements.size < MAX_REMEMBERED) this.addedElements.add(node);
    }
    const isLoss = (node: Node) => node instanceof Element && !this.addedElements.has(node);
    if (Iterator.from(removedNodes).some(isLoss)) this.effects.add('style');
  }

  private noteSpinners(elements: Element[]): void {
    for (const element of elements) if (this.spinners.size < MAX_REMEMBERED) this.spinners.add(element);
  }

  /** Whether a spinner that appeared because of the action is still visible. */
  showsSpinner(inputTarget: Element | undefined): boolean {
    if (!this.hasMutations) return false;
    const roots = new Set([document, inputTarget?.isConnected ? rootOf(inputTarget) : document]);
    const animated = [...roots].flatMap(animatedSpinners).filter((spinner) => !this.earlierSpinners.has(spinner));
    const marked = [...this.spinners].filter((spinner) => isMarkedBusy(spinner) || hasBusyText(spinner));
    return [...animated, ...marked].some(isShowing);
  }

  sideEffects(): SideEffect[] {
    const hasOtherValue = ([element, values]: [Element, Map<string, string | null>]) =>
      [...values].some(
        ([name, before]) =>
          withoutPointerState(name) === name &&
          (name === 'class'
            ? withoutPointerState(before) !== withoutPointerState(element.getAttribute(name))
            : before !== element.getAttribute(name)),
      );
    const isDrawn = (node: Node) => node instanceof Element && (node.checkVisibility() || node.matches('style, link'));
    const focused = focusedElement();
    const effects = new Set(this.effects);
    if ([...this.attributes].some(hasOtherValue) || [...this.addedElements].some(isDrawn)) effects.add('style');
    if (document.title !== this.title) effects.add('title');
    if (this.wasPressed && focused && takesText(focused) && focused.matches(':hover')) effects.add('focus');
    return [...effects];
  }
}
