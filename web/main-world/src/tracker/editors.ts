// Answers the page script's questions about a code editor's text from the editor's own model, because these editors
// draw only the lines in view. It calls nothing but getters, so the selection and the undo history stay as they are.
import { editorsFoundEvent, editorTextEvent, readEditorEvent } from '../../../editor-channel';
import { channelTarget, detailOf, dispatch, listen, NativeEvent, newWeakMap, withoutPrototype } from './builtins';

interface HasValue {
  getValue(): unknown;
}
interface MonacoEditor extends HasValue {
  getContainerDomNode(): Element;
  getDomNode(): Element | null;
}
interface CodeMirrorView {
  state: { doc: { toString(): string } };
}
/** What the libraries leave on their elements. */
interface EditorElement extends Element {
  CodeMirror?: HasValue;
  env?: { editor?: HasValue };
  cmTile?: { view?: CodeMirrorView };
  /** The name of `cmTile` in older versions of CodeMirror 6. */
  cmView?: { view?: CodeMirrorView };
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
    const content = element.matches('.cm-editor') ? element.querySelector<EditorElement>('.cm-content') : null;
    if (content) return (content.cmTile ?? content.cmView)?.view?.state.doc.toString();
    return (element.CodeMirror ?? element.env?.editor ?? monacoEditorOf(element))?.getValue();
  }

  const answer = (event: Event) => {
    try {
      const detail = textOf(event.composedPath()[0] as Element);
      dispatch(channelTarget, new NativeEvent(editorTextEvent(channel), withoutPrototype({ detail })));
    } catch {
      // The element only looks like an editor's. Without an answer, the page script reads what is drawn.
    }
  };
  listen(window, readEditorEvent(channel), answer, true);
  listen(channelTarget, editorsFoundEvent(channel), (event) => {
    (detailOf(event) as MonacoEditor[]).forEach((editor) => found.set(editor.getContainerDomNode(), editor));
  });
}
