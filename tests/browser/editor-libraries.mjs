// Pages that each hold one real editor. Every page defines `model()`, which returns the text in the editor's own model.
import { join } from 'node:path';
import { bundle } from '../harness/index.mjs';

const NODE_MODULES = join(import.meta.dirname, '../../node_modules');
const script = (path) => `<script src="/lib/${path}"></script>`;
const style = (path) => `<link rel="stylesheet" href="/lib/${path}">`;

/** An app that bundles Monaco has no global for it, so the global is removed. */
const monaco = (options, hidesGlobal) => ({
  isCode: true,
  html: `${script('monaco-editor/min/vs/loader.js')}<script>
    require.config({ paths: { vs: '/lib/monaco-editor/min/vs' } });
    require(['vs/editor/editor.main'], () => {
      const editor = monaco.editor.create(root, { value: 'old\\n  text', language: 'python', ...${JSON.stringify(options)} });
      if (${hidesGlobal}) delete window.monaco;
      window.state = () => [editor.getSelection(), editor.getModel().getVersionId(), editor.hasTextFocus()];
      window.model = () => editor.getValue();
    })</script>`,
  selector: '.monaco-editor',
});

export const EDITORS = {
  Monaco: monaco({ editContext: false }, false),
  'Monaco with EditContext and no global': monaco({ editContext: true }, true),
  'CodeMirror 5': {
    isCode: true,
    html: `${style('codemirror5/lib/codemirror.css')}${script('codemirror5/lib/codemirror.js')}
      ${script('codemirror5/mode/javascript/javascript.js')}${script('codemirror5/addon/edit/closebrackets.js')}<script>
      const editor = CodeMirror(root, { value: 'old\\n  text', lineNumbers: true, autoCloseBrackets: true });
      window.model = () => editor.getValue()</script>`,
    selector: '.CodeMirror',
  },
  'CodeMirror 6': {
    isCode: true,
    source: `import { EditorView, basicSetup } from 'codemirror';
      const view = new EditorView({ parent: root, doc: 'old\\n  text', extensions: [basicSetup] });
      window.model = () => view.state.doc.toString();`,
    selector: '.cm-content',
  },
  Ace: {
    isCode: true,
    html: `${script('ace-builds/src-min/ace.js')}${script('ace-builds/src-min/mode-javascript.js')}<script>
      const editor = ace.edit(root, { value: 'old\\n  text', mode: 'ace/mode/javascript', useWorker: false });
      window.model = () => editor.getValue()</script>`,
    selector: '.ace_editor',
  },
  ProseMirror: {
    source: `import { EditorState } from 'prosemirror-state'; import { EditorView } from 'prosemirror-view';
      import { schema } from 'prosemirror-schema-basic'; import { keymap } from 'prosemirror-keymap';
      import { baseKeymap } from 'prosemirror-commands';
      const doc = schema.node('doc', null, ['old', 'text'].map((text) => schema.node('paragraph', null, schema.text(text))));
      const view = new EditorView(root, { state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }) });
      window.model = () => view.state.doc.children.map((it) => it.textContent).join('\\n');`,
    html: style('prosemirror-view/style/prosemirror.css'),
    selector: '.ProseMirror',
  },
  Lexical: {
    source: `import { createEditor, $getRoot, $createParagraphNode, $createTextNode } from 'lexical';
      import { registerRichText } from '@lexical/rich-text';
      const editor = createEditor({ onError: reportError });
      root.contentEditable = true; editor.setRootElement(root); registerRichText(editor);
      editor.update(() => $getRoot().append(...['old', 'text'].map((text) => $createParagraphNode().append($createTextNode(text)))));
      window.model = () => editor.read(() => $getRoot().getChildren().map((it) => it.getTextContent()).join('\\n'));`,
    selector: '#root',
  },
  Slate: {
    source: `import { createRoot } from 'react-dom/client'; import { createEditor, Node } from 'slate';
      import { Editable, Slate, withReact } from 'slate-react';
      const editor = withReact(createEditor());
      const value = ['old', 'text'].map((text) => ({ children: [{ text }] }));
      createRoot(root).render(<Slate editor={editor} initialValue={value}><Editable placeholder="Write" /></Slate>);
      window.model = () => editor.children.map(Node.string).join('\\n');`,
    selector: '[data-slate-editor]',
  },
  Quill: {
    html: `${style('quill/dist/quill.snow.css')}${script('quill/dist/quill.js')}<script>
      const editor = new Quill(root, { theme: 'snow' }); editor.setText('old\\ntext');
      window.model = () => editor.getText().slice(0, -1)</script>`,
    selector: '.ql-editor',
  },
  TinyMCE: {
    // Its model is HTML, which has no tabs, and indents with no-break spaces.
    expandsTabs: true,
    html: `${script('tinymce/tinymce.min.js')}<script>root.innerHTML = '<p>old</p><p>text</p>';
      tinymce.init({ target: root, license_key: 'gpl', promotion: false }).then(([editor]) => {
        const blocks = () => [...new DOMParser().parseFromString(editor.getContent(), 'text/html').body.children];
        window.model = () => blocks().map((it) => it.textContent.replace(/^\\xa0$/, '').replaceAll('\\xa0', ' ')).join('\\n');
      })</script>`,
    selector: '#tinymce',
  },
  CKEditor: {
    html: `${style('ckeditor5/dist/browser/ckeditor5.css')}${script('ckeditor5/dist/browser/ckeditor5.umd.js')}<script>
      const { ClassicEditor, Essentials, Paragraph } = CKEDITOR;
      root.innerHTML = '<p>old</p><p>text</p>';
      ClassicEditor.create({ attachTo: root, licenseKey: 'GPL', plugins: [Essentials, Paragraph] }).then((editor) => {
        const textOf = (block) => [...block.getChildren()].map((it) => it.data ?? '\\n').join('');
        window.model = () => [...editor.model.document.getRoot().getChildren()].map(textOf).join('\\n');
      })</script>`,
    selector: '.ck-editor__editable',
  },
};

/** Serves the editor's scripts, and returns its page's HTML. */
export async function editorPage(site, { html = '', source }) {
  site.folder('/lib/', NODE_MODULES);
  if (source) site.route('/app.js', await bundle(source));
  return `<div id="root" style="height: 400px"></div>${html}${source ? '<script src="/app.js"></script>' : ''}`;
}

export async function openEditor({ agent, site }, editor) {
  await agent.open(`${await editorPage(site, editor)}
    <script>(function tell() { window.model ? fetch('/ready', { method: 'POST' }) : requestAnimationFrame(tell) })()</script>`);
  await site.received('/ready');
}
