// Shows an editor's text in the outline.
import { shorten, stripInvisibleChars } from '../dom';
import { editorPartOf } from '../dom/editor-models';
import { markOf } from './controls';
import type { LineBuilder } from './line-builder';
import { label, quote } from './model';
import { statesOf } from './states';
import type { Visit } from './visit';

/** A longer text is listed line by line, so that a receipt need show only the lines that changed. */
const MAX_VALUE_CHARS = 400;
const MAX_LINE_CHARS = 500;
/** CodeMirror 6 lets a page put controls among the lines, and those need refs. */
const WIDGETS = 'a[href], button, input, select, [role=button], [role=checkbox]';

/** Lists a code editor where its lines are drawn. Returns whether the element needs nothing more. */
export function addEditorPart({ element, tag, role, context, inView }: Visit, builder: LineBuilder): boolean {
  const editor = editorPartOf(element, tag, role);
  if (typeof editor !== 'object') return editor === 'omitted';
  if (!context.visible || (editor.field === element && element.querySelector(WIDGETS))) return false;

  const mark = markOf(editor.field, 'textbox');
  const text = editor.wholeText();
  const isShort = text !== undefined && text.length <= MAX_VALUE_CHARS;
  const value = isShort && text ? [`= ${quote(stripInvisibleChars(text))}`] : [];
  const more = text === undefined ? 'may have more' : 'has all';
  const rest = isShort ? [] : [`(the drawn lines follow; get_page_text with this ref ${more})`];
  const line = [label(mark), ...value, ...statesOf(mark), ...rest].join(' ');
  builder.add({ kind: 'control', text: line, marks: [mark], element: editor.field, inView });
  for (const { text, box } of isShort ? [] : editor.drawnLines()) {
    builder.writeExact(shorten(text, MAX_LINE_CHARS), inView && box.bottom > 0 && box.top < innerHeight);
    builder.endLine();
  }
  return true;
}
