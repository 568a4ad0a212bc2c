// Pastes text into an editor. Editors indent typed code, close its brackets and miss its line breaks, but they take
// pasted text as it is. The event carries its own data, so no clipboard is involved.
import type { Handlers } from '../../../handlers';
import type { EditorCalls, PasteOutcome, PreparePaste } from '../../../protocol';
import { elementOf, focusedElement } from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { drainTasks, nextFrame } from '../runtime/waits';
import { compareEditorText, isCodeEditor, noteIgnoredPaste } from './editor-values';
import { replaceNextKey } from './hit-target-interceptor';
import { valueOf } from './values';

/** How long an editor may take to show a paste that it has accepted. */
const PASTE_TIMEOUT_MS = 1500;
/**
 * Given only plain text, ProseMirror and CKEditor drop blank lines, and Slate pastes at a selection that is out of date.
 */
const NEEDS_HTML = '.ProseMirror, .ck-editor__editable, [data-slate-editor]';

interface Paste {
  field: Element;
  text: string;
  before: string;
  isAccepted: boolean;
}

let paste: Paste | undefined;
const searched = new WeakSet<Element>();

/** A paragraph for each line. */
function htmlOf(text: string, field: Element): string {
  const keepsSpaces = field.matches(NEEDS_HTML);
  // At a caret, TinyMCE starts a new paragraph for the first line too, unless that is bare text.
  const startsBare = field.matches('.mce-content-body') && getSelection()?.isCollapsed && valueOf(field) !== '';
  const paragraphOf = (line: string, index: number) => {
    const paragraph = document.createElement('p');
    if (keepsSpaces) paragraph.style.whiteSpace = 'pre-wrap';
    paragraph.textContent = keepsSpaces ? line : line.replaceAll('\t', '    ').replace(/^ | $|(?<= ) /g, '\u00a0');
    if (startsBare && index === 0) return paragraph.innerHTML;
    if (!line && !keepsSpaces) paragraph.append(document.createElement('br'));
    // This makes ProseMirror keep blank paragraphs at both ends, and join the first to the one at the caret.
    if (field.matches('.ProseMirror')) paragraph.dataset.pmSlice = '1 1 []';
    return paragraph.outerHTML;
  };
  // TinyMCE takes HTML that has only paragraphs for plain text, and then drops blank lines.
  return `<meta charset="utf-8">${text
    .split(/\r\n?|\n/)
    .map(paragraphOf)
    .join('')}`;
}

/** Sends the events of a paste. Returns false if the page leaves pasting to the browser. */
function dispatchPaste(field: Element, text: string): boolean {
  const collapsesSpaces = getComputedStyle(field).whiteSpaceCollapse === 'collapse';
  const html = !isCodeEditor(field) && (collapsesSpaces || field.matches(NEEDS_HTML)) ? htmlOf(text, field) : '';
  const data = new DataTransfer();
  data.setData('text/plain', text);
  if (html) data.setData('text/html', html);

  const target = focusedElement() ?? field;
  const flags = { bubbles: true, cancelable: true, composed: true };
  if (!target.dispatchEvent(new ClipboardEvent('paste', { ...flags, clipboardData: data }))) return true;
  // Some editors move the focus to a hidden element, and read what the browser pastes there.
  if (focusedElement() !== target) return document.execCommand(html ? 'insertHTML' : 'insertText', false, html || text);
  const input = new InputEvent('beforeinput', { ...flags, inputType: 'insertFromPaste', dataTransfer: data });
  return !target.dispatchEvent(input);
}

/** An editor that redraws before it has noticed the new selection puts its old caret back. */
function reselectAll(field: Element): void {
  const selection = getSelection();
  if (!selection?.isCollapsed || !field.contains(selection.anchorNode) || isCodeEditor(field)) return;
  selection.selectAllChildren(field);
  document.dispatchEvent(new Event('selectionchange'));
}

async function preparePaste({ node, text, replaces }: PreparePaste): Promise<boolean> {
  const field = elementOf(node);
  const before = valueOf(field);
  // A rich-text editor takes one typed line well, whereas it may turn a pasted one into a link or an attachment.
  if (!isCodeEditor(field) && !/[\r\n]/.test(before + text)) return false;
  // The editor learns of the new selection from an event, which comes later.
  await nextFrame();
  await drainTasks();
  paste = undefined;
  replaceNextKey(() => {
    if (replaces && before.trim()) reselectAll(field);
    paste = { field, text, before, isAccepted: false };
    paste.isAccepted = dispatchPaste(field, text);
  });
  return true;
}

/** Monaco reads the clipboard during a paste. It is given this text, or Chrome would ask the person for theirs. */
export const textBeingPasted = () => paste?.text;

async function hasArrived({ field, text, before }: Paste): Promise<boolean> {
  for (const deadline = performance.now() + PASTE_TIMEOUT_MS; performance.now() < deadline;) {
    await drainTasks();
    const now = valueOf(field);
    if (now !== before || !field.isConnected || compareEditorText(field, now, text) === 'same') return true;
    await nextFrame();
  }
  return false;
}

async function awaitPaste(): Promise<PasteOutcome> {
  const current = paste;
  // Typing is no remedy in a code editor that accepts pastes, because it would indent the text.
  const isDone = !!current?.isAccepted && ((await hasArrived(current)) || isCodeEditor(current.field));
  paste = undefined;
  if (isDone) return 'taken';
  if (!current || isCodeEditor(current.field)) return 'ignored';
  noteIgnoredPaste(current.field);
  // In a chat box, Enter sends the message. Such a box starts empty, and seldom holds paragraphs.
  const holdsParagraphs = current.field.matches(':has(> p):not([enterkeyhint=send], [aria-multiline=false])');
  return holdsParagraphs && current.field.textContent.trim() ? 'needsEnter' : 'ignored';
}

export const editorHandlers: Handlers<EditorCalls> = {
  PreparePaste: preparePaste,
  AwaitPaste: awaitPaste,
  NeedsEditorSearch({ node }) {
    const fresh = CodeEditor.needingSearch(elementOf(node)).filter((it) => !searched.has(it));
    for (const container of fresh) searched.add(container);
    return fresh.length > 0;
  },
};
