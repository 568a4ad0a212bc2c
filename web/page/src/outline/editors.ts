// Shows an editor's text in the outline and in the page's text.
import { isEditingHost, isVisible, shorten, stripInvisibleChars } from '../dom';
import { CodeEditor, editorPartOf } from '../dom/editor-models';
import { resolveLines, richTextRenderer } from '../dom/rich-text';
import { markOf } from './controls';
import { MAX_CHARS } from './limits';
import type { LineBuilder } from './line-builder';
import { label, quote } from './model';
import { renderVisible } from './render-visible';
import { statesOf } from './states';
import type { Visit } from './visit';

/** A longer text is listed line by line, so that a receipt need show only the lines that changed. */
const MAX_VALUE_CHARS = 400;
const MAX_LINE_CHARS = 500;
/** CodeMirror 6 lets a page put controls among the lines, and those need refs. */
const WIDGETS = 'a[href], button, input, select, [role=button], [role=checkbox]';
const FORMATTING = ':not(p, div, span, br)';

/** Lists a code editor where its lines are drawn. Returns whether the element needs nothing more. */
export function addEditorPart({ element, tag, role, context, inView }: Visit, builder: LineBuilder): boolean {
  const editor = editorPartOf(element, tag, role);
  if (typeof editor !== 'object') return editor === 'omitted';
  if (!context.visible || (editor.field === element && element.querySelector(WIDGETS))) return false;

  const mark = markOf(editor.field, 'textbox');
  const text = editor.wholeText();
  const isShort = text !== undefined && text.length <= MAX_VALUE_CHARS;
  const value = isShort && text ? [`= ${quote(stripInvisibleChars(text))}`] : [];
  const rest = isShort ? [] : ['(the drawn lines follow; get_page_text with this ref has all)'];
  const line = [label(mark), ...value, ...statesOf(mark), ...rest].join(' ');
  builder.add({ kind: 'control', text: line, marks: [mark], element: editor.field, inView });
  for (const { text, box } of isShort ? [] : editor.drawnLines()) {
    builder.writeExact(shorten(text, MAX_LINE_CHARS), inView && box.bottom > 0 && box.top < innerHeight);
    builder.endLine();
  }
  return true;
}

function codeOf(editor: CodeEditor): string {
  const text = editor.wholeText();
  if (text !== undefined && text.length <= MAX_CHARS) return stripInvisibleChars(text);
  const lines = text ? [shorten(text, MAX_CHARS)] : editor.drawnLines().map((line) => line.text);
  const why = text ? 'The editor holds more than is read at once.' : 'These are only the lines that the editor draws.';
  return stripInvisibleChars([...lines, `… ${why}`].join('\n'));
}

/** The text that stands for a part of a code editor. Undefined for any other element. */
export function editorPartText(element: Element, tag: string, visible: boolean): string | undefined {
  const editor = editorPartOf(element, tag);
  return editor && (editor === 'omitted' || !visible ? '' : codeOf(editor));
}

/** The exact text of `element` if it is an editor, unless its formatting is wanted and it has some. */
export function editorText(element: Element, keepsFormatting: boolean): string | undefined {
  const editor = CodeEditor.around(element);
  if (editor && [editor.container, editor.field, editor.layer].includes(element))
    return isVisible(editor.container) ? codeOf(editor) : '';
  if (!isEditingHost(element) || (keepsFormatting && element.querySelector(FORMATTING))) return undefined;
  return resolveLines(renderVisible(element, richTextRenderer));
}
