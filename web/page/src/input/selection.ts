import type { Actionability, SelectText } from '../../../protocol';
import { childrenOf, closest, elementOf, isEditingHost, isRendered, isSensitive, isVisible, parentOf } from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { isPressable } from './controls';
import { isTextControl } from './field-kinds';

const MAX_CHARACTERS = 5_000_000;

/** Finds `wanted` in `text`. Any run of white space matches any other, because the page displays it collapsed. */
function occurrences(text: string, wanted: string): RegExpExecArray[] {
  const pattern = wanted.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return [...text.matchAll(new RegExp(pattern.join('\\s+'), 'g'))];
}

/** The rendered text under `scope`, and the offset at which each text node starts in it. */
function textUnder(scope: Element): { text: string; starts: [Text, number][] } {
  let text = '';
  const starts: [Text, number][] = [];
  const pending: (Node | string)[] = [scope];
  for (let next; text.length < MAX_CHARACTERS && (next = pending.pop());) {
    if (typeof next === 'string') text += next;
    else if (next instanceof Text) {
      starts.push([next, text.length]);
      text += next.data;
    } else if (next instanceof Element && !isTextControl(next) && isRendered(next)) {
      const gap = next.localName === 'br' || !getComputedStyle(next).display.startsWith('inline') ? ['\n'] : [];
      for (const part of [...gap, ...childrenOf(next).reverse(), ...gap]) pending.push(part);
    }
  }
  return { text, starts };
}

function selectInField(field: HTMLInputElement | HTMLTextAreaElement, wanted: string | null): number {
  field.focus();
  if (wanted === null) {
    field.select();
    return field.value ? 1 : 0;
  }
  // Never search a sensitive field. Reporting whether a guess matches would reveal its value.
  const found = isSensitive(field) ? [] : occurrences(field.value, wanted);
  if (!found[0]) return 0;
  const [start, length] = [found[0].index, found[0][0].length];
  if (field.selectionStart !== null) field.setSelectionRange(start, start + length);
  else {
    const step = (how: string, times: number) => {
      for (let n = 0; n < times; n++) getSelection()?.modify(how, 'forward', 'character');
    };
    getSelection()?.modify('move', 'backward', 'documentboundary');
    step('move', start);
    step('extend', length);
  }
  return found.length;
}

/** A code editor keeps its own selection, and draws only the lines in view. Undefined if its model cannot be reached. */
function selectInEditor(editor: CodeEditor, wanted: string | null): number | undefined {
  const text = editor.wholeText();
  if (text === undefined) return undefined;
  const found = wanted === null ? [...text.matchAll(/.+/gs)] : occurrences(text, wanted);
  if (!found[0]) return 0;
  (editor.field as HTMLElement).focus({ preventScroll: true });
  if (!editor.select(found[0].index, found[0].index + found[0][0].length)) return undefined;
  editor.container.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return found.length;
}

export function selectText({ node, text: wanted }: SelectText): Actionability<number> {
  const scope = node === null ? document.documentElement : elementOf(node);
  const around = CodeEditor.around(scope);
  const code = around && [around.container, around.field, around.layer].includes(scope) ? around : undefined;
  if (node !== null && !isVisible(code?.container ?? scope)) return { blocked: { why: 'hidden' } };
  const inModel = code && selectInEditor(code, wanted);
  if (inModel !== undefined) return { ready: inModel };
  if (code && !isEditingHost(code.field)) return { blocked: { why: 'ownSelection' } };
  if (isTextControl(scope)) return { ready: selectInField(scope, wanted) };

  const { text, starts } = textUnder(scope);
  const locate = (offset: number) => starts.findLast(([, start]) => start <= offset);
  const isVisibleMatch = ({ index }: RegExpExecArray) => {
    const [textNode] = locate(index) ?? [];
    const parent = textNode && parentOf(textNode);
    return !!parent && isVisible(parent);
  };
  const found =
    wanted === null
      ? [...text.matchAll(/\S(.*\S)?/gs)]
      : occurrences(text, wanted).slice(0, 100).filter(isVisibleMatch);
  if (!found[0]) return { ready: 0 };
  const [from, to] = [found[0].index, found[0].index + found[0][0].length];
  const [first, last] = [locate(from) ?? starts[0], locate(to - 1)];
  if (!first || !last) return { ready: 0 };

  // The keys that follow must go to the frame that holds the selection.
  if (!document.hasFocus()) window.focus();
  const holder = first[0].parentElement && CodeEditor.around(first[0].parentElement);
  if (holder?.layer.contains(first[0]) && !isEditingHost(holder.field)) {
    // Such an editor ignores the document's selection. Its model tells which text was meant only if there is one match.
    const matches = occurrences(holder.wholeText() ?? '', found[0][0]);
    const isSelected = matches.length === 1 && selectInEditor(holder, found[0][0]);
    return isSelected ? { ready: found.length } : { blocked: { why: 'ownSelection' } };
  }
  const editor = closest(first[0], isEditingHost);
  if (editor instanceof HTMLElement) editor.focus({ preventScroll: true });
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const within = ([textNode, start]: [Text, number], offset: number) =>
    Math.max(0, Math.min(textNode.length, offset - start));
  getSelection()?.setBaseAndExtent(first[0], within(first, from), last[0], within(last, to));
  parentOf(first[0])?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  if (!editor) releaseMouseOver(last[0]);
  return { ready: found.length };
}

/** Pages that annotate or quote text read the selection when the mouse is released. A control might act on that. */
function releaseMouseOver(text: Text): void {
  const target = parentOf(text);
  const end = [...(getSelection()?.getRangeAt(0).getClientRects() ?? [])].at(-1);
  if (!target || !end || closest(target, isPressable)) return;
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    clientX: end.right,
    clientY: end.bottom,
  };
  target.dispatchEvent(new PointerEvent('pointerup', { ...init, pointerType: 'mouse', isPrimary: true }));
  target.dispatchEvent(new MouseEvent('mouseup', init));
}
