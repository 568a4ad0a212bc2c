// Turns the person's presses into clicks, drags and choices.
import type { PersonTarget } from '../../../protocol';
import {
  attribute,
  boxOf,
  closest,
  elementAt,
  encloses,
  focusedElement,
  inclusiveAncestors,
  isDisabled,
  isPageRoot,
  isVisible,
  parentOf,
  queryAll,
  roleOf,
  tagOf,
} from '../dom';
import { controlAt, isControl } from '../input/controls';
import { fieldKindOf } from '../input/field-kinds';
import { activate, choose, modifiersOf } from './activation';
import { editedFieldOf, endEdit, isBeingEdited, touch } from './edits';
import { report, reportGap, targetOf } from './report';

/** A pointer that moves further than this while it is down is dragging. */
const MAX_CLICK_TRAVEL_PX = 8;
/** A page that changes this soon after a click on its background is taken to have reacted to the click. */
const REACTION_MS = 200;
const MAX_MENU_DEPTH = 8;
/** The empty part of a field's box is wider than an icon in it, and the box is no taller than a few lines. */
const MIN_BOX_WIDTH_PX = 60;
const MAX_BOX_HEIGHT_PX = 100;

interface Press {
  element: Element;
  target: PersonTarget;
  x: number;
  y: number;
  /** A finger may be about to scroll, so its press counts only once it lifts. */
  onRelease?: () => void;
}

let press: Press | undefined;
let lastPressed: Element | undefined;
/** The field that the pointer went down on. A slider takes its value as the pointer moves. */
let heldField: Element | undefined;
let dragged: PersonTarget | undefined;

const hasPointerCursor = (element: Element | null) => !!element && getComputedStyle(element).cursor === 'pointer';

function hitBy(event: MouseEvent): Element | undefined {
  // The event's path leaves out closed shadow roots.
  const [outer, inner] = [event.composedPath()[0], elementAt(event.clientX, event.clientY)];
  if (!(outer instanceof Element)) return undefined;
  // An editor that is a frame's whole body also takes the clicks below its text.
  if (outer === document.firstElementChild && document.querySelector('body')?.isContentEditable) return document.body;
  return inner && encloses(outer, inner) ? inner : outer;
}

/** Many dropdowns draw a box around an input that is only as wide as its caret. */
function fieldInBoxAt(hit: Element): Element | undefined {
  if (hit.textContent.trim() || boxOf(hit).width < MIN_BOX_WIDTH_PX || tagOf(hit) === 'canvas') return undefined;
  const boxes = inclusiveAncestors(hit)
    .take(2)
    .filter((at) => !isPageRoot(at) && boxOf(at).height <= MAX_BOX_HEIGHT_PX);
  const fields = boxes
    .map((box) => queryAll('input:not([type=hidden], [aria-hidden=true])', box))
    .find((all) => all.length);
  return fields?.length === 1 && /^(combobox|textbox|searchbox)$/.test(fields.map((it) => roleOf(it)).join())
    ? fields[0]
    : undefined;
}

/** What the person would say that they clicked: the control, and not the icon inside it. */
function clickedElement(hit: Element): Element {
  const control = controlAt(hit) ?? fieldInBoxAt(hit);
  if (control && roleOf(control) !== 'listbox') return control;
  const shape = closest(hit, (at) => at instanceof HTMLElement || at instanceof SVGSVGElement) ?? hit;
  if (shape.textContent.trim() || !hasPointerCursor(shape)) return shape.textContent.trim() ? hit : shape;
  // An icon has no name, so it is known by the small button around it.
  const outermost = closest(shape, (at) => !hasPointerCursor(parentOf(at))) ?? shape;
  return outermost.childElementCount > 2 ? shape : outermost;
}

function isOnScrollbar(hit: Element, { offsetX, offsetY }: MouseEvent): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = hit;
  const isBeside = scrollHeight > clientHeight && offsetX >= clientWidth;
  return clientWidth > 0 && (isBeside || (scrollWidth > clientWidth && offsetY >= clientHeight));
}

/** The control that must be hovered for the element's menu to show, if the person did not open that by a click. */
function hoveredOpenerOf(element: Element): Element | undefined {
  for (const menu of inclusiveAncestors(element).drop(1).take(MAX_MENU_DEPTH)) {
    const [opener, holder] = [menu.previousElementSibling, parentOf(menu)];
    if (!opener || !holder || getComputedStyle(menu).position !== 'absolute' || !isVisible(opener)) continue;
    const hangsOut = boxOf(menu).bottom > boxOf(holder).bottom + MAX_CLICK_TRAVEL_PX;
    const wasOpened = [lastPressed, focusedElement()].some((it) => it && encloses(holder, it));
    if (hangsOut && !wasOpened && (isControl(opener) || hasPointerCursor(opener))) return opener;
  }
  return undefined;
}

/** No step can name a spot on a canvas or on the background. That matters only if the click there does something. */
function pressBackground(element: Element): void {
  if (element.matches('canvas, video, svg, img, embed, object') || hasPointerCursor(element)) {
    return reportGap('position');
  }
  const isOpen = (it: Element | null | undefined) => it && attribute(it, 'aria-expanded') === 'true';
  const hasPopup = [lastPressed, focusedElement()].some((it) => isOpen(it) && it?.matches('[aria-haspopup], input'));
  if (hasPopup) return report({ is: 'key', target: null, keys: 'Escape' });
  const observer = new MutationObserver((records) => {
    const changed = records.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
    if (!changed.some((node) => node instanceof Element)) return;
    observer.disconnect();
    reportGap('position');
  });
  observer.observe(document, { subtree: true, childList: true });
  setTimeout(() => observer.disconnect(), REACTION_MS);
}

export function onPointerDown(event: PointerEvent): void {
  press = heldField = dragged = undefined;
  const hit = hitBy(event);
  if (!hit || event.button !== 0 || isOnScrollbar(hit, event)) return;
  const clicked = clickedElement(hit);
  const select = clicked instanceof HTMLOptionElement ? clicked.closest('select') : null;
  // A link or a checkbox inside an editor is a control of its own.
  const field = select ?? editedFieldOf(isControl(clicked) ? clicked : hit);
  const element = field ?? clicked;
  if (isDisabled(element)) return;
  heldField = field;
  if (field && (isBeingEdited(field) || /^(native|slider)$/.test(fieldKindOf(field).is))) return touch(field);
  endEdit();

  const target = !field && isPageRoot(element) ? undefined : targetOf(element);
  if (!target?.recorded.isOneTarget) pressBackground(element);
  else {
    const opener = hoveredOpenerOf(element);
    const act = () => {
      if (opener) report({ is: 'hover', target: targetOf(opener) });
      activate(element, target, modifiersOf(event));
    };
    const isTouch = event.pointerType === 'touch';
    if (!isTouch) act();
    press = { element, target, x: event.clientX, y: event.clientY, onRelease: isTouch ? act : undefined };
  }
  lastPressed = element;
  if (field) touch(field);
}

export function onPointerUp(event: PointerEvent): void {
  const [ended, field] = [press, heldField];
  press = heldField = undefined;
  ended?.onRelease?.();
  if (field) return touch(field);
  if (!ended || Math.hypot(event.clientX - ended.x, event.clientY - ended.y) <= MAX_CLICK_TRAVEL_PX) return;

  const hit = elementAt(event.clientX, event.clientY);
  const option = hit && closest(hit, (at) => roleOf(at) === 'option');
  if (option && roleOf(ended.element) === 'combobox') return choose(option);
  const isControlPress = isControl(ended.element);
  const selectsText = !isControlPress && getSelection()?.isCollapsed === false;
  // A hasty click stays on its control. One that is dragged along by the pointer is no longer where it was pressed.
  const { left, right, top, bottom } = boxOf(ended.element);
  const isInPlace = ended.x >= left && ended.x <= right && ended.y >= top && ended.y <= bottom;
  if (isControlPress && hit && controlAt(hit) === ended.element && isInPlace) return;
  report({ is: 'retract', id: ended.target.id });
  if (!selectsText) reportGap('drag');
}

export function onDoubleClick(): void {
  if (lastPressed && !editedFieldOf(lastPressed)) report({ is: 'doubleClick' });
}

/** Chrome's own menu is no part of the page, so a right click is a step only if the page shows a menu instead. */
export function onContextMenu(event: MouseEvent): void {
  const hit = hitBy(event);
  if (!hit) return;
  const target = targetOf(clickedElement(hit));
  setTimeout(() => {
    if (!event.defaultPrevented) return;
    endEdit();
    if (target.recorded.isOneTarget) report({ is: 'rightClick', target });
    else reportGap('position');
  });
}

export function onDragStart(event: DragEvent): void {
  if (press && !press.onRelease) report({ is: 'retract', id: press.target.id });
  const [source] = event.composedPath();
  dragged = press?.target ?? (source instanceof Element ? targetOf(source) : undefined);
  press = undefined;
}

export function onDrop(event: DragEvent): void {
  const [hit, from] = [hitBy(event), dragged];
  dragged = undefined;
  if (!hit) return;
  const field = editedFieldOf(hit);
  const hasFiles = !from && event.dataTransfer?.types.includes('Files');
  if (field && !hasFiles) return touch(field);
  endEdit();
  const to = targetOf(field ?? clickedElement(hit));
  if (hasFiles) report({ is: 'upload', target: to, isDrop: true });
  else if (from && to.recorded.isOneTarget) report({ is: 'drag', from, to });
  else reportGap('drag');
}
