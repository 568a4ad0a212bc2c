// Answers the page script's questions about a code editor's text from the editor's own model, because these editors
// draw only the lines in view. Reading calls nothing but getters, so the selection and the undo history stay as they are.
import {
  editorSelectedEvent,
  editorsFoundEvent,
  editorTextEvent,
  readEditorEvent,
  selectInEditorEvent,
} from '../../../editor-channel';
import { channelTarget, detailOf, dispatch, listen, NativeEvent, newWeakMap, withoutPrototype } from './builtins';

interface HasValue {
  getValue(): unknown;
}
interface MonacoEditor extends HasValue {
  getContainerDomNode(): Element;
  getDomNode(): Element | null;
  getModel(): { getPositionAt(offset: number): { lineNumber: number; column: number } };
  setSelection(range: object): void;
  revealRange(range: object, scrollType: number): void;
}
interface CodeMirror5 extends HasValue {
  posFromIndex(offset: number): object;
  setSelection(from: object, to: object): void;
}
interface AceEditor extends HasValue {
  session: { doc: { indexToPosition(offset: number): object } };
  selection: { setSelectionRange(range: object): void };
  renderer: { scrollCursorIntoView(): void };
}
interface CodeMirrorView {
  state: { doc: { toString(): string } };
  dispatch(transaction: object): void;
}
/** What the libraries leave on their elements. */
interface EditorElement extends Element {
  CodeMirror?: CodeMirror5;
  env?: { editor?: AceEditor };
  cmTile?: { view?: CodeMirrorView };
  /** The name of `cmTile` in older versions of CodeMirror 6. */
  cmView?: { view?: CodeMirrorView };
}

/** Monaco's `ScrollType.Immediate`. */
const WITHOUT_ANIMATION = 1;

function viewOf(element: EditorElement): CodeMirrorView | undefined {
  const content = element.matches('.cm-editor') ? element.querySelector<EditorElement>('.cm-content') : null;
  return (content?.cmTile ?? content?.cmView)?.view;
}

export function serveEditors(channel: string): void {
  /** Monaco's editors by their containers, for pages that keep Monaco out of the globals. */
  const found = newWeakMap<MonacoEditor>();

  function monacoEditorOf(element: Element): MonacoEditor | undefined {
    const { monaco } = window as { monaco?: { editor?: { getEditors?(): MonacoEditor[] } } };
    const known = element.parentElement && found.get(element.parentElement);
    return [known, ...(monaco?.editor?.getEditors?.() ?? [])].find((it) => it?.getDomNode() === element) ?? undefined;
  }

  function textOf(element: EditorElement): unknown {
    if (element.matches('.cm-editor')) return viewOf(element)?.state.doc.toString();
    return (element.CodeMirror ?? element.env?.editor ?? monacoEditorOf(element))?.getValue();
  }

  /** Selects a range and scrolls to it. Returns false if the editor cannot be reached. */
  function select(element: EditorElement, from: number, to: number): boolean {
    const view = viewOf(element);
    const { CodeMirror: codeMirror, env } = element;
    if (view) view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    else if (codeMirror) codeMirror.setSelection(codeMirror.posFromIndex(from), codeMirror.posFromIndex(to));
    else if (env?.editor) {
      const { session, selection, renderer } = env.editor;
      selection.setSelectionRange({ start: session.doc.indexToPosition(from), end: session.doc.indexToPosition(to) });
      renderer.scrollCursorIntoView();
    } else {
      const monaco = monacoEditorOf(element);
      if (!monaco) return false;
      const { lineNumber: startLineNumber, column: startColumn } = monaco.getModel().getPositionAt(from);
      const { lineNumber: endLineNumber, column: endColumn } = monaco.getModel().getPositionAt(to);
      const range = { startLineNumber, startColumn, endLineNumber, endColumn };
      monaco.setSelection(range);
      monaco.revealRange(range, WITHOUT_ANIMATION);
    }
    return true;
  }

  const answer = (event: Event) => {
    try {
      const detail = textOf(event.composedPath()[0] as Element);
      dispatch(channelTarget, new NativeEvent(editorTextEvent(channel), withoutPrototype({ detail })));
    } catch {
      // The element only looks like an editor's. Without an answer, the page script reads what is drawn.
    }
  };
  const answerSelect = (event: Event) => {
    try {
      const offsets = (detailOf(event) as string).split(',');
      if (select(event.composedPath()[0] as Element, Number(offsets[0]), Number(offsets[1])))
        dispatch(channelTarget, new NativeEvent(editorSelectedEvent(channel)));
    } catch {
      // Without an answer, the page script knows that nothing is selected.
    }
  };
  listen(window, readEditorEvent(channel), answer, true);
  listen(window, selectInEditorEvent(channel), answerSelect, true);
  listen(channelTarget, editorsFoundEvent(channel), (event) => {
    (detailOf(event) as MonacoEditor[]).forEach((editor) => found.set(editor.getContainerDomNode(), editor));
  });
}
