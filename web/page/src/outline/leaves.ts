// Elements whose content needs no reading: frames, media, images, and most links and controls.
import { attribute, CONTROL_ROLES, editorFedBy, isField, nameOf, shorten } from '../dom';
import { blendsIn, rememberBackground } from '../dom/backgrounds';
import { parseColor } from '../dom/colors';
import { standsOut, type Legibility } from '../dom/legibility';
import { drawsText, SLIVER } from '../dom/visibility';
import { signOf } from './clickable';
import { holdsMore, isEmptyBox, isPermalink, linkMarkOf, linkText, markOf } from './controls';
import type { Flow } from './line-builder';
import { label, type LineElement } from './model';
import { detailsOf } from './states';
import type { Memory, Visit } from './visit';

const FRAMES = new Set(['iframe', 'frame', 'object', 'embed']);
const MEDIA = new Set(['canvas', 'video', 'audio', 'progressbar', 'meter']);
const LARGEST_ICON = 48;
const SMALLEST_FRAME = 4;
const LONGEST_UNSEEN_NAME = 40;

export class Leaves {
  constructor(
    private readonly reveal: boolean,
    private readonly legibility: Legibility,
    private readonly memory?: Memory,
  ) {}

  /** Adds the element if it is a leaf, and returns whether it was. */
  read(it: Visit, flow: Flow): boolean {
    const { element, tag, role, view, usable, context } = it;
    if (FRAMES.has(tag)) {
      if (context.seen && Math.min(view.box.width, view.box.height) >= SMALLEST_FRAME) this.addFrame(it, flow);
      return true;
    }
    if (MEDIA.has(role)) {
      const mark = { element, role, name: shorten(nameOf(element, role), 100), guessed: false };
      if (context.seen && !isEmptyBox(element, view)) this.addControl(mark, it, flow);
      return true;
    }
    if (role === 'image' || (tag === 'svg' && role === 'generic' && view.box.width <= LARGEST_ICON)) {
      this.addImage(it, flow);
      return true;
    }
    if (!CONTROL_ROLES.has(role) || (role === 'listbox' && tag !== 'select')) return false;
    if (!usable) return isField(element);
    if (holdsMore(element, role)) return false;
    if (!context.onHover && it.display !== 'contents' && isEmptyBox(element, view) && !editorFedBy(element))
      return true;
    if (element.firstElementChild) rememberBackground(it.background);
    if (role === 'link') this.addLink(it, flow);
    else this.addControl(this.withSeenName(markOf(element, role), it), it, flow);
    return true;
  }

  /** Pages hide the text of a control that shows an icon instead. A few words of it still say what the control does. */
  private withSeenName(mark: LineElement, { element, background, view, context }: Visit): LineElement {
    if (mark.name.length <= LONGEST_UNSEEN_NAME || !context.seen || !element.firstChild || isField(element))
      return mark;
    if (standsOut(background) && !this.legibility.isCovered(element, background, view.box)) return mark;
    return { ...mark, name: shorten(mark.name, LONGEST_UNSEEN_NAME), guessed: true };
  }

  /** A link of text alone that is drawn but cannot be read, as against one whose text makes way for an icon. */
  private isUnreadableLink({ element, style, background, view, context }: Visit): boolean {
    if (!context.seen || element.firstElementChild || !element.firstChild) return false;
    const fill = parseColor(style.webkitTextFillColor);
    return (this.legibility.isCovered(element, background, view.box) || blendsIn(background, fill)) && drawsText(style);
  }

  addControl(mark: LineElement, it: Visit, flow: Flow): void {
    const { element } = mark;
    if (isField(element)) this.memory?.noteField(element);
    flow.add({
      kind: 'control',
      text: label(mark) + this.details(mark, it),
      marks: [mark],
      element,
      inView: it.inView,
    });
  }

  details(mark: LineElement, { context }: Visit): string {
    return detailsOf(mark, this.reveal) + (context.onHover ? ' on hover' : '');
  }

  private addFrame({ element, inView }: Visit, flow: Flow): void {
    const mark = { element, role: 'iframe', name: shorten(nameOf(element), 100), guessed: false };
    this.memory?.noteFrame(element);
    flow.add({ kind: 'frame', text: label(mark), marks: [mark], element, inView });
  }

  private addLink(it: Visit, flow: Flow): void {
    const { element, display, inView, context } = it;
    if (context.onHover && isPermalink(element)) return;
    if (this.isUnreadableLink(it)) return;
    const mark = this.withSeenName(linkMarkOf(element, it.tag), it);
    const ownLine = !display.startsWith('inline') && display !== 'contents';
    if (ownLine) flow.endLine();
    flow.writeLink(linkText(mark, context.onHover), mark, inView);
    if (ownLine) flow.endLine();
  }

  private addImage(it: Visit, flow: Flow): void {
    const { element, role, view, inView, context } = it;
    if (context.muted) return;
    if (it.usable && signOf(element, role, it.ownCursor)) {
      this.addControl(markOf(element, 'clickable', nameOf(element)), it, flow);
    } else if (context.seen && view.box.width > SLIVER && attribute(element, 'aria-hidden') !== 'true') {
      const name = nameOf(element, 'image');
      // An emoji's picture reads best as the emoji.
      if (name) flow.write(/\p{L}/u.test(name) ? `![${name}]` : name, inView);
    }
  }
}
