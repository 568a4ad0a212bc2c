import type { Actionability, Caret, Focus, FocusElement, ReadFocus } from '../../../protocol';
import {
  closest,
  describe,
  elementOf,
  encloses,
  focusedElement,
  idOf,
  isDisabled,
  isEditingHost,
  isRendered,
} from '../dom';
import { sliderOfHandle } from '../dom/sliders';
import { noteEntered } from './blur';
import { controlOnEnter, describeControl, isPressable, oppositeSubmitterOf, submitterOf } from './controls';
import { beginEdit, isCodeEditor, wholeTextOf } from './editor-values';
import { swallow } from './events';
import { isTextControl } from './field-kinds';
import { describeField, fieldFor } from './fields';
import { boundsOf, centerOf, containsPoint, isFrame } from './geometry';
import { interceptKeys, interceptText, onSelectAll } from './hit-target-interceptor';
import { alignInView, visibleAreaOf } from './scrolling';

function hasFocus(element: Element): boolean {
  const focused = focusedElement();
  return focused !== null && encloses(element, focused) && !isFrame(focused);
}

function placeCaret(field: Element, caret: Caret): void {
  const selection = getSelection();
  if (isTextControl(field)) {
    field.select();
    if (caret === 'selectAll') return;
    // Email and number fields do not support `setSelectionRange`.
    if (field.selectionStart === null) selection?.modify('move', 'forward', 'documentboundary');
    else field.setSelectionRange(field.value.length, field.value.length);
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    selection?.selectAllChildren(field);
    if (caret !== 'selectAll') selection?.collapseToEnd();
  }
}

/**
 * The hub selects an editor's text with the select-all shortcut. In a block editor, that selects every block if the
 * block's own text is selected already, or if it has none.
 */
function prepareSelectAll(editor: Element): void {
  const selection = getSelection();
  if (!wholeTextOf(editor) && !editor.querySelector('img, svg, video, iframe, hr, table')) return onSelectAll(swallow);
  selection?.collapseToEnd();
  // An editor may have turned the shortcut off.
  onSelectAll(({ type }) => {
    if (type === 'keyup' && selection?.isCollapsed && hasFocus(editor)) selection.selectAllChildren(editor);
  });
}

export function focusElement({ node, caret, exclusive }: FocusElement): Actionability<null> {
  const named = elementOf(node);
  const field = isPressable(named) ? named : fieldFor(named);
  if (!isRendered(field)) return { blocked: { why: 'hidden' } };
  if (isDisabled(field)) return { blocked: { why: 'disabled' } };
  const had = hasFocus(field);
  const before = focusedElement();
  if (had && !document.hasFocus()) window.focus();
  if (!had) {
    noteEntered(field);
    const holder = sliderOfHandle(field)?.takesKeys ?? closest(field, (at) => isEditingHost(at) || isPressable(at));
    for (const candidate of [field, holder]) {
      if (hasFocus(field) || !(candidate instanceof HTMLElement || candidate instanceof SVGElement)) continue;
      candidate.focus({ preventScroll: true });
    }
    if (!containsPoint(visibleAreaOf(field), centerOf(boundsOf(field)))) alignInView(field, 'center');
    if (!hasFocus(field) && !(holder && hasFocus(holder))) {
      const now = focusedElement();
      const modal = document.querySelector(':modal');
      if (modal && !encloses(modal, field)) return { blocked: { why: 'covered', by: describe(modal) } };
      const taken = now && now !== document.body && (now !== before || isTextControl(field));
      return { blocked: taken ? { why: 'focusTaken', by: describe(now) } : { why: 'unfocusable' } };
    }
  }
  if (!had || caret !== 'kept') placeCaret(field, caret);
  if (exclusive) {
    beginEdit(field, caret === 'end');
    interceptText(field);
    if (caret === 'selectAll' && isEditingHost(field) && !isCodeEditor(field)) prepareSelectAll(field);
  }
  return { ready: null };
}

/** A grid lays its editor over the cell, and saves it on Enter. The buttons of the form around the grid do other things. */
function liesOverCell(field: Element): boolean {
  if (!(field instanceof HTMLTextAreaElement)) return false;
  const { x, y } = centerOf(boundsOf(field));
  const cell = document.elementsFromPoint(x, y).find((it) => it.matches('td, [role=gridcell]'));
  return !!cell && !cell.contains(field) && !!field.form?.contains(cell);
}

export function readFocus({ reveal }: ReadFocus): Focus {
  const focused = focusedElement();
  if (focused && isFrame(focused)) return { frame: idOf(focused) };
  interceptKeys();
  if (!focused || (focused === document.body && !isEditingHost(focused))) {
    return { here: { field: null, onEnter: null, onSpace: null, submitter: null, opposite: null } };
  }
  const button = submitterOf(focused);
  const submitter = button && !liesOverCell(focused) ? button : undefined;
  const opposite = submitter && oppositeSubmitterOf(focused);
  const onSpace = isPressable(focused) ? describeControl(focused) : null;
  return {
    here: {
      field: describeField(focused, reveal),
      onEnter: controlOnEnter(focused),
      onSpace,
      submitter: submitter ? describe(submitter) : null,
      opposite: opposite ? describe(opposite) : null,
    },
  };
}
