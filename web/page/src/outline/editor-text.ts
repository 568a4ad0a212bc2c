// Gives an editor's exact text for the page's text.
import { isEditingHost, isVisible, shorten, stripInvisibleChars } from '../dom';
import { CodeEditor, editorPartOf } from '../dom/editor-models';
import { resolveLines, richTextRenderer } from '../dom/rich-text';
import { MAX_CHARS } from './limits';
import { renderVisible } from './render-visible';

const FORMATTING = ':not(p, div, span, br)';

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
