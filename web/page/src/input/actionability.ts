// Choosing a point that really hits an element.
import type {
  Actionability,
  ActionPoint,
  CheckActionability,
  CheckFrameActionability,
  HitTest,
  HitTestResult,
  Obstruction,
  Point,
  PointerAction,
  ViewportPosition,
} from '../../../protocol';
import {
  closest,
  describe,
  elementAt,
  elementOf,
  encloses,
  focusedElement,
  idOf,
  isDisabled,
  isRendered,
  isVisible,
  lineageOf,
  parentOf,
  showsOnHover,
  visibleLabelOf,
} from '../dom';
import { nextFrame } from '../runtime/waits';
import { controlAt, describeControl, interceptor, isControl, isPressable, reaches } from './controls';
import { takesText } from './field-kinds';
import {
  around,
  boundsOf,
  cornersOf,
  frameMatrix,
  inward,
  isFrame,
  outward,
  outwardRect,
  overlap,
  partsOf,
  viewport,
} from './geometry';
import { guardPress } from './hit-target-interceptor';
import { scrollPointTo, shownPartOf } from './scrolling';
import { isAnimated, moves } from './waiting';

const MOST_PARTS = 12;
const ALIGNMENTS = ['center', 'end', 'start'] as const;
/** Where in a box to try, as fractions of its sides, from the middle outwards. */
const SAMPLES = [0.5, 0.25, 0.75, 0.06, 0.94]
  .flatMap((down, _, all) => all.map((across) => ({ across, down })))
  .sort((a, b) => Math.hypot(a.across - 0.5, a.down - 0.5) - Math.hypot(b.across - 0.5, b.down - 0.5));

type Search = { point: Point; hit: Element } | { obstruction: Obstruction };

/** A cover is named by the dialog or banner that it is part of, since that is what must be dealt with. */
function coveredBy(hit: Element, target: Element): Obstruction {
  const outside = [...lineageOf(hit).filter((at) => !encloses(at, target))];
  const floats = (at: Element) => /fixed|sticky/.test(getComputedStyle(at).position);
  const dialog = outside.find((at) => at.matches('dialog, [role$=dialog]')) ?? document.querySelector(':modal');
  const cover = dialog && !encloses(dialog, target) ? dialog : (outside.find(floats) ?? controlAt(hit) ?? hit);
  return { why: 'covered', by: describe(cover) };
}

function* pointsOn(element: Element): Generator<Point> {
  const window = shownPartOf(element);
  const shown = partsOf(element).flatMap((part) => overlap(part, window) ?? overlap(part, viewport()) ?? []);
  for (const { across, down } of SAMPLES) {
    for (const { x, y, width, height } of shown.slice(0, MOST_PARTS)) {
      yield { x: x + width * across, y: y + height * down };
    }
  }
}

function search(surface: Element, target: Element): Search {
  let cover: Element | undefined;
  const inner = new Map<Element, Search>();
  for (const point of pointsOn(surface)) {
    const hit = elementAt(point.x, point.y);
    if (hit && reaches(hit, target)) {
      const control = interceptor(hit, target);
      if (!control) return { point, hit };
      if (!inner.has(control)) inner.set(control, { point, hit });
    } else if (hit && (!cover || encloses(cover, target))) cover = hit;
  }
  // A wrapper that one control fills stands for that control.
  const [only] = inner.values();
  if (only && inner.size === 1 && !cover) return only;
  if (inner.size > 1) return { obstruction: { why: 'crowded' } };
  if (!cover) return { obstruction: { why: 'outOfReach' } };
  if (!encloses(cover, target) || document.querySelector(':modal')) return { obstruction: coveredBy(cover, target) };
  const ignores = getComputedStyle(surface).pointerEvents === 'none' || closest(surface, (at) => at.matches('[inert]'));
  return { obstruction: ignores ? { why: 'ignoresPointer' } : coveredBy(cover, target) };
}

/** Pages lay a transparent native control over the one that they draw. */
function isTransparentControl(element: Element): boolean {
  if (!element.matches('input, select, textarea')) return false;
  const parent = parentOf(element);
  return element.checkVisibility({ visibilityProperty: true }) && parent !== null && isVisible(parent);
}

/** The elements that a person would press to work `target`, the best first. */
export function surfacesOf(target: Element): Element[] {
  const label = visibleLabelOf(target);
  if (isVisible(target)) return label ? [target, label] : [target];
  return [...(label ? [label] : []), ...(isTransparentControl(target) ? [target] : [])];
}

function whyUnseen(target: Element): Obstruction {
  const over = showsOnHover(target) && closest(target, isVisible);
  if (over) return { why: 'needsHover', over: idOf(over) };
  return { why: 'hidden' };
}

/** An icon or caption that lets the pointer through stands for the button around it. */
function targetFor(element: Element): Element {
  if (isControl(element) || getComputedStyle(element).pointerEvents !== 'none') return element;
  return closest(element, isPressable) ?? element;
}

function isOff(element: Element): boolean {
  const control = controlAt(element);
  return isDisabled(element) || (control !== undefined && isDisabled(control));
}

function spotOf(target: Element, hit: Element, point: Point, purpose: PointerAction, scrolled: boolean): ActionPoint {
  const inFrame = isFrame(hit);
  if (purpose !== 'hover' && !inFrame) guardPress(target, point, purpose);
  const focused = focusedElement();
  return {
    position: { point: outward(point), bounds: outwardRect(boundsOf(target)), scrolled },
    control: describeControl(controlAt(hit) ?? target),
    inFrame,
    leavesField: focused !== null && takesText(focused) && !encloses(target, focused),
  };
}

export async function aim({ node, purpose, checkStability }: CheckActionability): Promise<Actionability<ActionPoint>> {
  const target = targetFor(elementOf(node));
  // Pages fade content in once it is scrolled to.
  if (checkStability && isRendered(target) && !partsOf(target).some((part) => overlap(part, viewport()))) {
    target.scrollIntoView({ block: 'center', behavior: 'instant' });
  }
  const surfaces = surfacesOf(target);
  if (!surfaces[0]) return { blocked: whyUnseen(target) };
  if (purpose !== 'hover' && isOff(target)) return { blocked: { why: 'disabled' } };
  if (isAnimated(target) || (checkStability && (await moves(surfaces[0])))) return { blocked: { why: 'moving' } };

  let obstruction: Obstruction = { why: 'outOfReach' };
  for (const block of [undefined, ...ALIGNMENTS]) {
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      let found = search(surface, target);
      if (block && 'point' in found) {
        // Scroll listeners run with the next frame, and they move headers and drop rows.
        await nextFrame();
        elementOf(node);
        found = search(surface, target);
      }
      if ('point' in found)
        return { ready: spotOf(target, found.hit, found.point, purpose, checkStability || !!block) };
      if (obstruction.why === 'outOfReach' || block === 'center') obstruction = found.obstruction;
    }
  }
  surfaces[0].scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return { blocked: obstruction };
}

export function aimThroughFrame({
  frame: node,
  point: inner,
  bounds,
}: CheckFrameActionability): Actionability<ViewportPosition> {
  const frame = elementOf(node);
  if (!isVisible(frame)) return { blocked: { why: 'hidden' } };
  if (isAnimated(frame)) return { blocked: { why: 'moving' } };
  const place = () => frameMatrix(frame).transformPoint(inner);
  let obstruction: Obstruction = { why: 'outOfReach' };
  for (const height of [undefined, 0.5, 0.85, 0.15]) {
    if (height) scrollPointTo(frame, place, height);
    const point = place();
    const hit = elementAt(point.x, point.y);
    if (hit === frame) {
      const matrix = frameMatrix(frame);
      const outer = around(cornersOf(bounds).map((corner) => matrix.transformPoint(corner)));
      return { ready: { point: outward(point), bounds: outwardRect(outer), scrolled: !!height } };
    }
    if (hit && obstruction.why === 'outOfReach') obstruction = coveredBy(hit, frame);
  }
  return { blocked: obstruction };
}

export function aimAtPoint({ point: shown, purpose }: HitTest): HitTestResult {
  const point = inward(shown);
  const hit = elementAt(point.x, point.y);
  if (!hit) return 'nothing';
  if (isFrame(hit)) {
    const { x, y } = frameMatrix(hit).inverse().transformPoint(point);
    return { frame: { frame: idOf(hit), point: { x, y } } };
  }
  const target = closest(hit, isPressable) ?? hit;
  return { element: { spot: spotOf(target, hit, point, purpose, false), disabled: isOff(target) } };
}
