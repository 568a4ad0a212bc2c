// Lists the elements whose children need not be walked: frames, media, images, and most links and controls.
import { attribute, codeEditorOf, CONTROL_ROLES, isField, nameOf, normalizeText, shorten } from '../dom';
import { isAccessibilitySwitch } from '../dom/accessibility-switch';
import { matchesBackground, rememberBackground } from '../dom/backgrounds';
import { parseColor } from '../dom/colors';
import { iconStateOf } from '../dom/icons';
import { areasOf } from '../dom/image-maps';
import { hasLegibleText, type Legibility } from '../dom/legibility';
import { generatedText } from '../dom/names';
import { valueOfIcon } from '../dom/value-icons';
import { isTextLaidOut, paintsText, MIN_VISIBLE_PX } from '../dom/visibility';
import { fallbackLinesOf } from './canvas-fallback';
import { clickHintOf } from './clickable';
import {
  hasComplexContent,
  isCompletionHint,
  isEmptyBox,
  isPermalink,
  linkMarkOf,
  linkText,
  looksOf,
  markOf,
} from './controls';
import { addEditorPart } from './editors';
import type { LineBuilder } from './line-builder';
import { label, linkLabel, type Line, type LineElement } from './model';
import { detailsOf } from './states';
import type { Visit, WalkCache } from './visit';

const FRAMES = new Set(['iframe', 'frame', 'object', 'embed']);
const MEDIA = new Set(['canvas', 'video', 'audio', 'progressbar', 'meter']);
const ICON_CLASS = /\b(fa|bi|mdi|glyphicon|icon)-/;
const MAX_ICON_PX = 48;
const MIN_FRAME_PX = 4;
const MAX_HIDDEN_NAME_CHARS = 40;

/** Another extension's frame, such as a password manager's menu, is no part of the page and is about to be taken out. */
const isForeignFrame = (frame: Element) =>
  frame instanceof HTMLIFrameElement &&
  frame.src.startsWith('chrome-extension:') &&
  document.contentType !== 'application/pdf';

/** A narrow drawing that is tall and has text is a chart's axis. */
const isIcon = (svg: Element, { width, height }: { width: number; height: number }) =>
  width <= MAX_ICON_PX && (height <= MAX_ICON_PX || !svg.querySelector('text'));

export class LeafReader {
  constructor(
    private readonly reveal: boolean,
    private readonly legibility: Legibility,
    private readonly cache?: WalkCache,
  ) {}

  /** Adds the element if it is a leaf, and returns whether it was. */
  read(it: Visit, builder: LineBuilder): boolean {
    const { element, tag, role, visibility, usable, context } = it;
    if (addEditorPart(it, builder)) return true;
    if (FRAMES.has(tag)) {
      if (context.visible && Math.min(visibility.box.width, visibility.box.height) >= MIN_FRAME_PX)
        this.addFrame(it, builder);
      return true;
    }
    if (MEDIA.has(role)) {
      const mark = { element, role, name: shorten(nameOf(element, role), 100), guessed: false };
      if (!context.visible || isEmptyBox(element, visibility)) return true;
      const items = tag === 'canvas' && element.firstChild ? fallbackLinesOf(element, it.inView) : [];
      if (items.length) {
        const text = `${label(mark)}, described by the page as:`;
        const head: Line = { kind: 'control', text, marks: [mark], element, inView: it.inView };
        builder.add({ element, head, items, size: 1 });
      } else this.addControl(mark, it, builder);
      return true;
    }
    if (role === 'image' || (tag === 'svg' && role === 'generic' && isIcon(element, visibility.box))) {
      this.addImage(it, builder);
      return true;
    }
    const isEmpty =
      (tag === 'i' || tag === 'span' || (tag === 'div' && element.hasAttribute('title'))) &&
      role === 'generic' &&
      !element.firstChild;
    if (isEmpty && !this.addTitledIcon(it, builder) && !clickHintOf(element, role, it.ownCursor)) {
      if (this.addIconState(it, builder)) return true;
    }
    if (!CONTROL_ROLES.has(role) || (role === 'listbox' && tag !== 'select')) return false;
    if (!usable && role === 'button' && isAccessibilitySwitch(element) && element.checkVisibility()) {
      this.addControl(markOf(element, role), { ...it, inView: true }, builder);
      return true;
    }
    if (!usable) return isField(element);
    if (tag === 'input' && isCompletionHint(element)) return true;
    if (hasComplexContent(element, role)) return false;
    if (!context.onHover && it.display !== 'contents' && isEmptyBox(element, visibility) && !codeEditorOf(element))
      return true;
    if (element.firstElementChild) rememberBackground(it.background);
    if (role === 'link') this.addLink(it, builder);
    else this.addControl(this.limitHiddenName(markOf(element, role), it), it, builder);
    return true;
  }

  /**
   * Shortens a control's name if its text cannot be seen. Pages hide the text of controls that show an icon instead, so
   * a few words are kept.
   */
  private limitHiddenName(mark: LineElement, { element, background, visibility, context }: Visit): LineElement {
    if (mark.name.length <= MAX_HIDDEN_NAME_CHARS || !context.visible || !element.firstChild || isField(element))
      return mark;
    if (hasLegibleText(background) && !this.legibility.isCovered(element, background, visibility.box)) return mark;
    return { ...mark, name: shorten(mark.name, MAX_HIDDEN_NAME_CHARS), guessed: true };
  }

  /**
   * Whether a text-only link is covered or matches its background. Text that is hidden to make way for an icon does not
   * count.
   */
  private isUnreadableLink({ element, style, background, visibility, context }: Visit): boolean {
    if (!context.visible || element.firstElementChild || !element.firstChild) return false;
    const fill = parseColor(style.webkitTextFillColor);
    return (
      (this.legibility.isCovered(element, background, visibility.box) || matchesBackground(background, fill)) &&
      isTextLaidOut(style) &&
      paintsText(style, fill)
    );
  }

  addControl(mark: LineElement, it: Visit, builder: LineBuilder): void {
    const { element } = mark;
    if (isField(element)) this.cache?.noteField(element);
    builder.add({
      kind: 'control',
      text: label(mark) + this.details(mark, it),
      marks: [mark],
      element,
      inView: it.inView,
    });
  }

  details(mark: LineElement, { context }: Visit): string {
    const looks = looksOf(mark);
    return detailsOf(mark, this.reveal) + (looks ? ` ${looks}` : '') + (context.onHover ? ' on hover' : '');
  }

  private addFrame({ element, inView }: Visit, builder: LineBuilder): void {
    if (isForeignFrame(element)) return;
    const mark = { element, role: 'iframe', name: shorten(nameOf(element), 100), guessed: false };
    this.cache?.noteFrame(element);
    builder.add({ kind: 'frame', text: label(mark), marks: [mark], element, inView });
  }

  private addLink(it: Visit, builder: LineBuilder): void {
    const { element, display, inView, context } = it;
    if (context.onHover && isPermalink(element)) return;
    if (this.isUnreadableLink(it)) return;
    const mark = this.limitHiddenName(linkMarkOf(element, it.tag), it);
    const isBlock = !display.startsWith('inline') && display !== 'contents';
    // A link that floats at the right of a line comes before that line's text, and would seem to end the line above.
    const leadsLine = isBlock && builder.isAtLineStart && element.nextSibling !== null && it.style.float === 'right';
    const ownLine = isBlock && !leadsLine;
    if (ownLine) builder.endLine();
    builder.writeLink(linkText(mark, context.onHover), mark, inView);
    if (ownLine) builder.endLine();
  }

  private addImage(it: Visit, builder: LineBuilder): void {
    const { element, role, visibility, inView, context } = it;
    if (context.omitText) return;
    if (it.usable && clickHintOf(element, role, it.ownCursor)) {
      this.addControl(markOf(element, 'clickable', nameOf(element)), it, builder);
    } else if (
      context.visible &&
      visibility.box.width > MIN_VISIBLE_PX &&
      attribute(element, 'aria-hidden') !== 'true'
    ) {
      const name = nameOf(element, 'image');
      // If an image's name has no letters it is probably an emoji, and is written as it is.
      if (name) builder.write(/\p{L}/u.test(name) ? `![${name}]` : name, inView);
      else this.addIconState(it, builder);
    } else if (it.tag === 'svg') this.addIconState(it, builder);
    for (const area of context.visible && it.tag === 'img' ? areasOf(element) : []) {
      const mark = markOf(area, 'link');
      builder.space();
      builder.writeLink(linkLabel(mark), mark, inView);
    }
  }

  /** Writes an icon that CSS draws and a tooltip explains, such as a message's "Unread". Returns whether it was one. */
  private addTitledIcon({ element, role, ownCursor, context, inView }: Visit, builder: LineBuilder): boolean {
    const title = normalizeText(attribute(element, 'title') ?? '');
    if (!title || !context.visible || context.omitText) return false;
    const { width, height } = element.getBoundingClientRect();
    const hasSize = Math.min(width, height) > MIN_VISIBLE_PX;
    // A clickable icon is listed as a control. A glyph that floats leaves its element without a size to click.
    if (hasSize ? clickHintOf(element, role, ownCursor) : !generatedText(element, '::before').trim()) return false;
    if (width > MAX_ICON_PX) return false;
    builder.write(`![${shorten(title, MAX_HIDDEN_NAME_CHARS)}]`, inView);
    return true;
  }

  /** Writes an icon without a name, such as a rating's star, if it shows a state. Returns whether it does. */
  private addIconState({ element, tag, context, visibility, inView }: Visit, builder: LineBuilder): boolean {
    if (!context.visible || context.omitText) return false;
    let icon = valueOfIcon(element);
    if (icon === undefined) {
      // Most empty spans are no icons, and one test of the class is cheap.
      const mayBeIcon = tag !== 'span' || ICON_CLASS.test(attribute(element, 'class') ?? '');
      if (!mayBeIcon || visibility.box.width > MAX_ICON_PX) return false;
      icon = iconStateOf(element);
      if (!icon.includes(' ')) {
        // An icon may be all that separates two words, as in a breadcrumb trail.
        if (tag === 'svg') builder.edge();
        return false;
      }
    }
    if (icon) builder.write(`![~${icon}]`, inView);
    return true;
  }
}
