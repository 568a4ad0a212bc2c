// Reads the text of Monaco, CodeMirror and Ace, which draw only the lines in view.
import { editorSelectedEvent, editorTextEvent, readEditorEvent, selectInEditorEvent } from '../../../editor-channel';
import { codeEditorOf } from './code-editors';

/** The selectors of a library's elements. */
interface Library {
  container: string;
  /** The element that receives keys. */
  field: string;
  /** The element that holds the drawn lines. */
  layer: string;
  line: string;
}

const MONACO: Library = {
  container: '.monaco-editor',
  field: '.native-edit-context, textarea.inputarea',
  layer: '.lines-content > .view-lines',
  line: '.view-line',
};
const LIBRARIES: Library[] = [
  MONACO,
  { container: '.cm-editor', field: '.cm-content', layer: '.cm-content', line: '.cm-line' },
  {
    container: '.CodeMirror',
    field: 'textarea, [contenteditable]',
    layer: '.CodeMirror-code',
    line: '.CodeMirror-line',
  },
  { container: '.ace_editor', field: '.ace_text-input', layer: '.ace_text-layer', line: '.ace_line' },
];
const CONTAINERS = LIBRARIES.map(({ container }) => container).join();
/** Line numbers, scrollbars, miniatures and spare fields, none of which is of use to an agent. */
const TRIMMINGS = `.margin-view-overlays, .sticky-widget, .minimap, .monaco-editor > * > * > canvas, .ime-text-area,
  .cm-gutters, .CodeMirror-gutters, .CodeMirror-hscrollbar, .CodeMirror-vscrollbar, .ace_gutter, .ace_scrollbar`;
/** A quick test for the classes of layers and trimmings, since walks ask about every `div`. */
const PART_CLASSES = /view-(lines|overlays)|sticky-widget|minimap|cm-[cg]|CodeMirror-|ace_/;

let channel = '';

export function setEditorChannel(name: string): void {
  channel = name;
}

export class CodeEditor {
  private constructor(
    private readonly library: Library,
    readonly container: Element,
    readonly field: Element,
    readonly layer: Element,
  ) {}

  /** The editor that `element` is, or is a part of. */
  static around(element: Element): CodeEditor | undefined {
    const container = element.closest(CONTAINERS);
    const library = LIBRARIES.find((it) => container?.matches(it.container));
    if (!container || !library) return undefined;
    const [field, layer] = [container.querySelector(library.field), container.querySelector(library.layer)];
    return field && layer ? new CodeEditor(library, container, field, layer) : undefined;
  }

  static ofField(field: Element): CodeEditor | undefined {
    const editor = CodeEditor.around(field);
    return editor?.field === field ? editor : undefined;
  }

  /** The editors in and around `scope` that only a search of the page's objects can find the model of. */
  static needingSearch(scope: Element): Element[] {
    const containers = [scope.closest(MONACO.container) ?? [], ...scope.querySelectorAll(MONACO.container)].flat();
    return containers.filter((it) => {
      const editor = CodeEditor.around(it);
      return editor && editor.wholeText() === undefined;
    });
  }

  /** The text in the editor's model, if that can be reached. */
  wholeText(): string | undefined {
    let text: unknown;
    const listener = (event: Event) => (text = (event as CustomEvent<unknown>).detail);
    performance.addEventListener(editorTextEvent(channel), listener);
    this.container.dispatchEvent(new Event(readEditorEvent(channel), { composed: true }));
    performance.removeEventListener(editorTextEvent(channel), listener);
    return typeof text === 'string' ? text : undefined;
  }

  /** Selects a range of `wholeText`. Returns false if the model cannot be reached. */
  select(from: number, to: number): boolean {
    let isSelected = false;
    const listener = () => (isSelected = true);
    performance.addEventListener(editorSelectedEvent(channel), listener);
    const init = { composed: true, detail: `${from},${to}` };
    this.container.dispatchEvent(new CustomEvent(selectInEditorEvent(channel), init));
    performance.removeEventListener(editorSelectedEvent(channel), listener);
    return isSelected;
  }

  /** The lines that are drawn, from top to bottom. Monaco keeps them in any order. */
  drawnLines(): { text: string; box: DOMRect }[] {
    return [...this.layer.querySelectorAll(this.library.line)]
      .map((line) => ({ text: line.textContent.replaceAll('\u00a0', ' '), box: line.getBoundingClientRect() }))
      .sort((a, b) => a.box.top - b.box.top);
  }
}

/**
 * For the walks: the editor if `element` holds its lines, and `omitted` for its trimmings and its hidden field.
 */
export function editorPartOf(element: Element, tag: string, role?: string): CodeEditor | 'omitted' | undefined {
  if (tag === 'div' ? PART_CLASSES.test(element.className) : tag === 'canvas' || tag === 'textarea') {
    const editor = CodeEditor.around(element);
    if (editor?.layer === element) return editor;
    if (editor && element.matches(TRIMMINGS)) return 'omitted';
  }
  const mayBeField = tag === 'textarea' || role === 'textbox';
  return mayBeField && codeEditorOf(element) && CodeEditor.ofField(element) ? 'omitted' : undefined;
}
