// Finds where the outline's links and controls are on screen, so that the hub can draw their refs on a screenshot.
import type { ControlsInView } from '../../../protocol';
import { closest, elementAt, encloses, idOf, labelsOf, visibleLabelOf } from '../dom';
import { clientRectsOf, intersection, rectToVisualViewport, viewport } from '../input/geometry';
import { serializeMark } from '../outline/model';
import { readUncached } from '../outline/read-outline';

/** Where a box is probed, as fractions of its width and height. */
const PROBES = [0.5, 0.15, 0.85];

export function locateControls(reveal: boolean): ControlsInView {
  const found: ControlsInView = { controls: [], frames: [] };
  const seen = new Set<Element>();
  for (const { line } of readUncached(undefined, reveal)) {
    if (line.kind === 'group' || line.kind === 'dialog') continue;
    for (const mark of line.marks) {
      const box = seen.has(mark.element) ? undefined : boxOnScreen(mark.element);
      seen.add(mark.element);
      if (box && line.kind === 'frame') found.frames.push(idOf(mark.element));
      else if (box) found.controls.push([serializeMark(mark), rectToVisualViewport(box)]);
    }
  }
  return found;
}

/** A checkbox that is hidden, or restyled beyond recognition, is seen as its label. */
function boxOnScreen(element: Element): DOMRect | undefined {
  const own = uncoveredBox(element);
  const label = own && Math.min(own.width, own.height) > 2 ? undefined : visibleLabelOf(element);
  return label ? uncoveredBox(label) : own;
}

/** The element's first rectangle in the viewport that is neither covered nor scrolled out of its pane. */
function uncoveredBox(element: Element): DOMRect | undefined {
  const shows = (hit: Element | null) => {
    if (!hit) return false;
    if (encloses(element, hit) || labelsOf(element).some((label) => encloses(label, hit))) return true;
    // Hit tests pass through an element that ignores the pointer, as disabled buttons often do.
    return getComputedStyle(element).pointerEvents === 'none' && !!closest(element, (it) => it === hit);
  };
  return clientRectsOf(element)
    .flatMap((rect) => intersection(rect, viewport()) ?? [])
    .find(({ x, y, width, height }) =>
      PROBES.some((across) => PROBES.some((down) => shows(elementAt(x + width * across, y + height * down)))),
    );
}
