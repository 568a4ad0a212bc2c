// Actionability checks: is the element visible, enabled and stable, and at which point does a click really hit it?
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
  codeEditorOf,
  describe,
  elementAt,
  elementOf,
  encloses,
  FIELDS,
  focusedElement,
  idOf,
  inclusiveAncestors,
  isDisabled,
  isPageRoot,
  isRendered,
  isVisible,
  parentOf,
  rangeOf,
  showsOnHover,
  visibleLabelOf,
} from '../dom';
import { exposeAccessibilitySwitch, isAccessibilitySwitch } from '../dom/accessibility-switch';
import { clippingOf } from '../dom/clipped-panes';
import { CodeEditor } from '../dom/editor-models';
import { areaBounds, imageOf } from '../dom/image-maps';
import { nextFrame } from '../runtime/waits';
import { controlAt, describeControl, hitsTarget, isControl, isPressable, nestedControlAt } from './controls';
import { takesText } from './field-kinds';
import {
  boundingRectOf,
  boundsOf,
  centerOf,
  clientRectsOf,
  cornersOf,
  frameMatrix,
  intersection,
  isFrame,
  rectToVisualViewport,
  toLayoutViewport,
  toVisualViewport,
  viewport,
} from './geometry';
import { interceptPress } from './hit-target-interceptor';
import { alignInView, scrollPointTo, visibleAreaOf } from './scrolling';
import { isAnimated, isMoving } from './waiting';

const MAX_RECTS = 12;
/** A shape that is taller than this many labels is a background. */
const MAX_LINES_IN_SHAPE = 8;
const ALIGNMENTS = ['center', 'end', 'start'] as const;
/** The points to try in a box, as fractions of its width and height, ordered from the centre outwards. */
const SAMPLES = [0.5, 0.25, 0.75, 0.06, 0.94]
  .flatMap((fractionY, _, all) => all.map((fractionX) => ({ fractionX, fractionY })))
  .sort((a, b) => Math.hypot(a.fractionX - 0.5, a.fractionY - 0.5) - Math.hypot(b.fractionX - 0.5, b.fractionY - 0.5));

type PointSearch = { point: Point; hit: Element } | { obstruction: Obstruction };

/** The open modal dialog, if `hit` is its backdrop: an empty box that fills the viewport, or one around the dialog. */
function modalOver(hit: Element): Element | undefined {
  const { width, height } = hit.getBoundingClientRect();
  const isBlankSheet = width >= innerWidth * 0.9 && height >= innerHeight * 0.9 && !hit.textContent.trim();
  const dialogs = [...document.querySelectorAll('[role$=dialog], [aria-modal=true]')].filter(isVisible);
  return (
    document.querySelector(':modal') ??
    dialogs.findLast((dialog) => isBlankSheet || (!isPageRoot(hit) && encloses(hit, dialog)))
  );
}

/** Names the dialog or banner that the covering element is part of, since that is what the agent has to dismiss. */
function coveredBy(hit: Element, target: Element): Obstruction {
  const outside = [...inclusiveAncestors(hit).filter((at) => !encloses(at, target))];
  const isFixedOrSticky = (at: Element) => /fixed|sticky/.test(getComputedStyle(at).position);
  const dialog = outside.find((at) => at.matches('dialog, [role$=dialog]')) ?? modalOver(hit);
  const cover = dialog && !encloses(dialog, target) ? dialog : (outside.find(isFixedOrSticky) ?? controlAt(hit) ?? hit);
  return { why: 'covered', by: describe(cover) };
}

function* pointsOn(element: Element, target: Element): Generator<Point> {
  const visibleArea = visibleAreaOf(element);
  const rects = target instanceof HTMLAreaElement ? [areaBounds(target, element)] : clientRectsOf(element);
  const shown = rects.flatMap((rect) => intersection(rect, visibleArea) ?? intersection(rect, viewport()) ?? []);
  for (const { fractionX, fractionY } of SAMPLES) {
    for (const { x, y, width, height } of shown.slice(0, MAX_RECTS)) {
      yield { x: x + width * fractionX, y: y + height * fractionY };
    }
  }
  // A label may be nearly all link, and its own few words lie between the samples.
  const words = element instanceof HTMLLabelElement ? [...element.childNodes].filter((it) => it instanceof Text) : [];
  for (const rect of words.flatMap((text) => [...rangeOf(text).getClientRects()]).slice(0, MAX_RECTS)) {
    const part = intersection(rect, visibleArea);
    if (part) yield centerOf(part);
  }
}

function fills(inner: Element, outer: Element): boolean {
  const [part, whole] = [boundsOf(inner), boundsOf(outer)];
  return part.width * part.height >= whole.width * whole.height * 0.9;
}

function findHitPoint(clickTarget: Element, target: Element): PointSearch {
  let cover: Element | undefined;
  const inner = new Map<Element, PointSearch>();
  for (const point of pointsOn(clickTarget, target)) {
    const hit = elementAt(point.x, point.y);
    if (hit && hitsTarget(hit, target)) {
      const control = nestedControlAt(hit, target);
      if (!control) return { point, hit };
      if (!inner.has(control)) inner.set(control, { point, hit });
    } else if (hit && (!cover || encloses(cover, target))) cover = hit;
  }
  // If a single control fills the target, clicking the target means clicking that control.
  const [[control, only] = []] = inner;
  if (control && only && inner.size === 1 && (!cover || fills(control, clickTarget))) return only;
  if (inner.size > 1) return { obstruction: { why: 'onlyChildControls' } };
  if (!cover) return { obstruction: { why: 'outsideViewport' } };
  if (!encloses(cover, target) || document.querySelector(':modal')) return { obstruction: coveredBy(cover, target) };
  const ignores =
    getComputedStyle(clickTarget).pointerEvents === 'none' || closest(clickTarget, (at) => at.matches('[inert]'));
  return { obstruction: ignores ? { why: 'ignoresPointer' } : coveredBy(cover, target) };
}

/** Pages often lay a transparent native control over one that they draw themselves. */
function isTransparentControl(element: Element): boolean {
  if (!element.matches(FIELDS)) return false;
  const parent = parentOf(element);
  return element.checkVisibility({ visibilityProperty: true }) && parent !== null && isVisible(parent);
}

/** The elements that a person could click to operate `target`, best first. */
function clickTargetsFor(target: Element): Element[] {
  const image = imageOf(target);
  if (image) return isVisible(image) ? [image] : [];
  const label = visibleLabelOf(target);
  if (isVisible(target)) return label ? [target, label] : [target];
  return [...(label ? [label] : []), ...(isTransparentControl(target) ? [target] : [])];
}

function hiddenObstruction(target: Element): Obstruction {
  const over = showsOnHover(target) && closest(target, isVisible);
  if (over) return { why: 'needsHover', over: idOf(over) };
  return { why: 'hidden' };
}

/** A diagram often draws a node's label beside its shape in the markup, and lets clicks pass through to that shape. */
function shapeUnder(label: Element): Element | undefined {
  const box = label.getBoundingClientRect();
  const isAround = (shape: Element) => {
    const { left, right, top, bottom, height } = shape.getBoundingClientRect();
    const fits = left <= box.left && right >= box.right && top <= box.top && bottom >= box.bottom;
    return fits && height <= box.height * MAX_LINES_IN_SHAPE && getComputedStyle(shape).pointerEvents !== 'none';
  };
  const groups = inclusiveAncestors(label).filter((at) => at instanceof SVGGElement);
  return groups
    .take(2)
    .map((group) => [...group.children].findLast((it) => it instanceof SVGGeometryElement && isAround(it)))
    .find(Boolean);
}

/**
 * An icon or caption with `pointer-events: none` is replaced by the button that contains it, and a code editor's hidden
 * field by what the editor draws.
 */
function targetFor(element: Element): Element {
  const editor = codeEditorOf(element);
  if (editor) return editor;
  if (isControl(element) || getComputedStyle(element).pointerEvents !== 'none') return element;
  return closest(element, isPressable) ?? shapeUnder(element) ?? element;
}

function isDisabledControl(element: Element): boolean {
  const control = controlAt(element);
  return isDisabled(element) || (control !== undefined && isDisabled(control));
}

/** A code editor redraws a word when it is pressed, so the second press of a double click lands on another element. */
function pressAreaOf(target: Element): Element {
  const editor = CodeEditor.around(target);
  const isCode = editor?.layer.contains(target) && (controlAt(target) ?? editor.field) === editor.field;
  return editor && isCode ? editor.container : target;
}

function prepareActionPoint(
  target: Element,
  hit: Element,
  point: Point,
  pointerAction: PointerAction,
  scrolled: boolean,
): ActionPoint {
  const inFrame = isFrame(hit);
  if (pointerAction !== 'hover' && !inFrame) interceptPress(pressAreaOf(target), point, pointerAction);
  const focused = focusedElement();
  return {
    position: { point: toVisualViewport(point), bounds: rectToVisualViewport(boundsOf(target)), scrolled },
    control: describeControl(controlAt(hit) ?? target),
    inFrame,
    leavesField: focused !== null && takesText(focused) && !encloses(target, focused),
  };
}

export async function checkActionability({
  node,
  pointerAction,
  checkStability,
}: CheckActionability): Promise<Actionability<ActionPoint>> {
  const target = targetFor(elementOf(node));
  if (isAccessibilitySwitch(target) && !isVisible(target)) exposeAccessibilitySwitch(target);
  // The hub turns the wheel over the pane, and asks again.
  if (clippingOf(target) && target.checkVisibility({ visibilityProperty: true }))
    return { blocked: { why: 'outsideViewport' } };
  // Some pages fade content in only once it is scrolled into view, so scroll before checking visibility.
  if (checkStability && isRendered(target) && !clientRectsOf(target).some((rect) => intersection(rect, viewport()))) {
    alignInView(target, 'center');
  }
  const clickTargets = clickTargetsFor(target);
  if (!clickTargets[0]) return { blocked: hiddenObstruction(target) };
  if (pointerAction !== 'hover' && isDisabledControl(target)) return { blocked: { why: 'disabled' } };
  if (isAnimated(target) || (checkStability && (await isMoving(clickTargets[0]))))
    return { blocked: { why: 'moving' } };

  let obstruction: Obstruction = { why: 'outsideViewport' };
  for (const block of [undefined, ...ALIGNMENTS]) {
    for (const clickTarget of clickTargets) {
      if (block) alignInView(clickTarget, block);
      let found = findHitPoint(clickTarget, target);
      if (block && 'point' in found) {
        // Scroll listeners run with the next frame, and may move sticky headers or remove rows. So wait and check
        // again.
        await nextFrame();
        elementOf(node);
        found = findHitPoint(clickTarget, target);
      }
      if ('point' in found)
        return { ready: prepareActionPoint(target, found.hit, found.point, pointerAction, checkStability || !!block) };
      if (obstruction.why === 'outsideViewport' || block === 'center') obstruction = found.obstruction;
    }
  }
  alignInView(clickTargets[0], 'center', 'center');
  return { blocked: obstruction };
}

export function checkFrameActionability({
  frame: node,
  point: inner,
  bounds,
}: CheckFrameActionability): Actionability<ViewportPosition> {
  const frame = elementOf(node);
  if (!isVisible(frame)) return { blocked: { why: 'hidden' } };
  if (isAnimated(frame)) return { blocked: { why: 'moving' } };
  const framePoint = () => frameMatrix(frame).transformPoint(inner);
  let obstruction: Obstruction = { why: 'outsideViewport' };
  for (const height of [undefined, 0.5, 0.85, 0.15]) {
    if (height) scrollPointTo(frame, framePoint, height);
    const point = framePoint();
    const hit = elementAt(point.x, point.y);
    if (hit === frame) {
      const matrix = frameMatrix(frame);
      const outer = boundingRectOf(cornersOf(bounds).map((corner) => matrix.transformPoint(corner)));
      return { ready: { point: toVisualViewport(point), bounds: rectToVisualViewport(outer), scrolled: !!height } };
    }
    if (hit && obstruction.why === 'outsideViewport') obstruction = coveredBy(hit, frame);
  }
  return { blocked: obstruction };
}

export function hitTest({ point: shown, pointerAction }: HitTest): HitTestResult {
  const point = toLayoutViewport(shown);
  const hit = elementAt(point.x, point.y);
  if (!hit) return 'nothing';
  if (isFrame(hit)) {
    const { x, y } = frameMatrix(hit).inverse().transformPoint(point);
    return { frame: { frame: idOf(hit), point: { x, y } } };
  }
  const target = closest(hit, isPressable) ?? hit;
  return {
    element: {
      actionPoint: prepareActionPoint(target, hit, point, pointerAction, false),
      disabled: isDisabledControl(target),
    },
  };
}
