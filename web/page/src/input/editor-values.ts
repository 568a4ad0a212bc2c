// Reads an editor's text, and judges whether it took what was entered.
import type { ValueMatch } from '../../../protocol';
import { codeEditorOf, isEditingHost, stripInvisibleChars } from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { richTextOf } from '../dom/rich-text';

/** The text that the latest input was meant to leave in place, which is all of it when appending. */
const keptTexts = new WeakMap<Element, string>();

const ignoringPaste = new WeakSet<Element>();

export const noteIgnoredPaste = (field: Element) => void ignoringPaste.add(field);

/** An editor that takes a paste draws it from its model. In any other, the browser edits the DOM by itself. */
export const hasIgnoredPaste = (field: Element) => ignoringPaste.has(field);

export const isCodeEditor = (field: Element) => !!(CodeEditor.ofField(field) ?? codeEditorOf(field));

/** The editor's whole text. Undefined for other fields, and for a code editor whose model cannot be reached. */
export function wholeTextOf(field: Element): string | undefined {
  const isRich = isEditingHost(field);
  if (!isRich && !codeEditorOf(field)) return undefined;
  const editor = CodeEditor.ofField(field);
  return editor ? editor.wholeText() : isRich ? richTextOf(field) : undefined;
}

export function drawnTextOf(field: Element): string | undefined {
  const lines = CodeEditor.ofField(field)?.drawnLines();
  return lines?.map(({ text }) => text).join('\n') ?? codeEditorOf(field)?.innerText.trim();
}

/** Whether an editor whose model cannot be reached draws a part of `wanted`, and so may hold all of it. */
export function drawsPartOf(field: Element, wanted: string): boolean {
  if (!CodeEditor.ofField(field) || wholeTextOf(field) !== undefined) return false;
  // A long line may be drawn as several.
  const [drawn = '', whole = ''] = [drawnTextOf(field) ?? '', wanted].map((text) => text.replace(/\s/g, ''));
  return drawn !== '' && drawn !== whole && whole.includes(drawn);
}

export function beginEdit(field: Element, appends: boolean): void {
  ignoringPaste.delete(field);
  keptTexts.set(field, (appends && wholeTextOf(field)) || '');
}

/** Removes white space, and the marks of Markdown that a rich-text editor may turn into formatting. */
const withoutLayout = (text: string) => text.replace(/^\s*\d+\.\s/gm, '').replace(/[\s*_~`#>-]/g, '');

/** In other code, changed white space is most often damage from automatic indentation. */
function isSameJson(a: string, b: string): boolean {
  const tokensOf = (json: string) => json.match(/"(?:\\.|[^"\\])*"|\S/g)?.join('');
  return /^\s*[[{]/.test(b) && tokensOf(a) === tokensOf(b);
}

export function compareEditorText(field: Element, text: string, wanted: string): ValueMatch {
  const isCode = isCodeEditor(field);
  const plain = (it: string) =>
    (isCode ? it : stripInvisibleChars(it).replaceAll('\u00a0', ' ')).replace(/\r\n?/g, '\n');
  const [actual, kept, added] = [plain(text), plain(keptTexts.get(field) ?? ''), plain(wanted)];
  if (actual === kept + added) return kept ? 'contains' : 'same';
  if (isCode && isSameJson(actual, kept + added)) return 'reformatted';
  if (isCode || withoutLayout(actual) !== withoutLayout(kept + added)) return 'different';
  if (!withoutLayout(added) && text === (keptTexts.get(field) ?? '')) return 'different';
  return kept && actual.endsWith(added) ? 'contains' : 'reformatted';
}
