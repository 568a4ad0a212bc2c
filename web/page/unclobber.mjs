// An esbuild plugin that protects the whole page script from DOM clobbering, so that no author has to remember to. It
// turns `element.matches(…)` into `unclobbered(element).matches(…)`, for every property that a form has.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const HELPER = join(import.meta.dirname, 'src/dom/unclobbered.ts');

const parse = (path) => ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest);

/** The names of a form's own and inherited properties, from TypeScript's description of the DOM. */
function formProperties() {
  const library = parse(join(ts.getDefaultLibFilePath({}), '../lib.dom.d.ts'));
  const interfaces = library.statements.filter(ts.isInterfaceDeclaration);
  const namesIn = (name) =>
    interfaces
      .filter((it) => it.name.text === name)
      .flatMap(({ members, heritageClauses = [] }) => [
        ...members.flatMap((member) => member.name?.text ?? []),
        ...heritageClauses.flatMap(({ types }) => types.flatMap((type) => namesIn(type.expression.text))),
      ]);
  // `length` is read from arrays and strings all the time, and never from a form.
  return new Set(namesIn('HTMLFormElement').filter((name) => name !== 'length'));
}

function rewrite(path, properties) {
  const file = parse(path);
  const insertions = [];
  const wrap = (node) => insertions.push([node.getStart(file), ' $unclobbered('], [node.end, ')']);
  const isOwnObject = ({ kind }) => kind === ts.SyntaxKind.ThisKeyword || kind === ts.SyntaxKind.SuperKeyword;
  const takesProperty = ({ propertyName, name }) => properties.has((propertyName ?? name).text);
  const visit = (node) => {
    if (ts.isTypeNode(node)) return;
    if (ts.isPropertyAccessExpression(node) && properties.has(node.name.text) && !isOwnObject(node.expression)) {
      // The call ends an optional chain, so the chain has to start again after it.
      if (ts.isOptionalChain(node) && !node.questionDotToken) insertions.push([node.name.pos - 1, '?']);
      wrap(node.expression);
    } else if (ts.isVariableDeclaration(node) && node.initializer && ts.isObjectBindingPattern(node.name)) {
      if (node.name.elements.some(takesProperty)) wrap(node.initializer);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  // Working backwards keeps the positions valid. At one position, `?` goes in first, so that it ends up last.
  let { text } = file;
  for (const [at, added] of insertions.sort(([a], [b]) => b - a)) text = text.slice(0, at) + added + text.slice(at);
  return `import { unclobbered as $unclobbered } from ${JSON.stringify(HELPER)};${text}`;
}

export const unclobber = {
  name: 'unclobber',
  setup(build) {
    const properties = formProperties();
    build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
      path === HELPER ? undefined : { contents: rewrite(path, properties), loader: 'ts' },
    );
  },
};
