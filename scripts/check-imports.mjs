// The check behind scripts/check-imports. ast-grep finds the paths in the source, and tsort finds the circles.
//
// A name that lib.rs re-exports counts as the module that defines it. What lib.rs or main.rs defines itself counts as
// one more module. Inline test modules, tests.rs files and tests folders are not checked.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const inside = (rule) => ({ inside: { ...rule, stopBy: 'end' } });
const IN_USE = inside({ kind: 'use_declaration' });
const IN_TEST = inside({ follows: { kind: 'attribute_item', regex: 'cfg\\((all\\()?test\\b' }, kind: 'mod_item' });
const RULES = {
  use: { kind: 'use_declaration' },
  // A path in a macro's arguments is not parsed, so these two match only the first segment of a path.
  inlinePath: { any: [{ kind: 'crate' }, { kind: 'super' }, { kind: 'metavariable' }], not: IN_USE },
  nameInRoot: { any: [{ kind: 'identifier' }, { kind: 'type_identifier' }], not: IN_USE },
  inlineModule: { kind: 'mod_item', has: { kind: 'declaration_list' } },
};

function find(rule, path) {
  const rules = JSON.stringify({ id: 'path', language: 'rust', rule: { all: [rule, { not: IN_TEST }] } });
  const args = ['scan', '--json', '--globs=!tests.rs', '--globs=!**/tests/**', '--inline-rules', rules, path];
  const matches = JSON.parse(execFileSync('ast-grep', args, { maxBuffer: Infinity }));
  return matches.map(({ file, text, range }) => ({ file, text, line: range.start.line + 1, ...range.byteOffset }));
}

/** Turns `a::{b, c::{D, E}}` into `a::b`, `a::c::D` and `a::c::E`. */
function flatten(tree) {
  const expand = (_, prefix, list) => list.match(/[^,\s][^,]*/g)?.map((item) => prefix + item) ?? '';
  const flatter = tree.replace(/([\w:$]*)\{([^{}]*)\}/, expand);
  return flatter === tree ? tree.split(',').map((path) => path.trim()) : flatten(flatter);
}

/** The whole path that starts at a match, or nothing if the match is a later segment of a path. */
function pathAt({ file, start }) {
  const source = readFileSync(file);
  if (source.toString('utf8', start - 2, start) === '::') return [];
  return source.toString('utf8', start, start + 200).match(/^\$?\w+(::\w+)*/) ?? [];
}

function problemsIn(src) {
  const root = existsSync(`${src}/lib.rs`) ? 'lib.rs' : 'main.rs';
  const rootFile = `${src}/${root}`;
  const modules = new Set(readdirSync(src).map((name) => name.replace(/\.rs$/, '')));
  const inlineModules = find(RULES.inlineModule, src);
  const uses = find(RULES.use, src).flatMap((use) =>
    flatten(use.text.replace(/\/\/.*/g, '').match(/\buse\s+([^;]*)/)[1]).map((path) => ({ ...use, path })),
  );
  const withPath = (match) => ({ ...match, path: pathAt(match)[0] ?? '' });
  const problems = [];

  const moduleOfName = new Map();
  for (const { path, line } of uses.filter((use) => use.file === rootFile)) {
    const [module] = path.replace(/^(crate|self)::/, '').split('::');
    if (!modules.has(module)) continue;
    if (path.endsWith('*')) problems.push(`${rootFile}:${line}: list the names that ${path} stands for`);
    moduleOfName.set(path.match(/[^:\s]+$/)[0], module);
  }

  const edges = new Map();
  const addEdge = (from, to, { file, line }) => to && edges.set(`${from} ${to}`, `${file}:${line}`);
  for (const match of find(RULES.nameInRoot, rootFile).map(withPath)) {
    const [name, next] = match.path.split('::');
    addEdge(root, next && modules.has(name) ? name : moduleOfName.get(name), match);
  }
  for (const match of [...uses, ...find(RULES.inlinePath, src).map(withPath)]) {
    const { file, line, start, path } = match;
    const location = file
      .slice(src.length + 1)
      .replace(/(\/mod)?\.rs$/, '')
      .split('/');
    const nesting = inlineModules.filter(
      (module) => module.file === file && module.start < start && start < module.end,
    );
    const depth = location.length + nesting.length;
    const name = path.match(new RegExp(`^(?:\\$?crate::|(?:super::){${depth}})(\\w+|\\*)`))?.[1];
    if (name === '*' || name === 'self') problems.push(`${file}:${line}: list the names that ${path} stands for`);
    else if (name)
      addEdge(
        file === rootFile ? root : location[0],
        modules.has(name) ? name : (moduleOfName.get(name) ?? root),
        match,
      );
  }

  const sorted = spawnSync('tsort', { input: [...edges.keys()].join('\n'), encoding: 'utf8' });
  if (sorted.error) throw sorted.error;
  for (const loop of sorted.stderr.split(/.*(?:contains a loop:|cycle in data)\n/).filter(Boolean)) {
    const members = loop.match(/\S+$/gm);
    const imports = [...edges].map(([edge, place]) => [...edge.split(' '), place]);
    const lines = imports
      .filter(([from, to]) => from !== to && members.includes(from) && members.includes(to))
      .map(([from, to, place]) => `\n  ${from} -> ${to} (${place})`);
    problems.push(`${src}: import circle between ${members.join(', ')}${lines.join('')}`);
  }
  return problems;
}

const crates = process.argv.length > 2 ? process.argv.slice(2) : readdirSync('crates');
const problems = new Set(crates.flatMap((crate) => problemsIn(`crates/${crate}/src`)));
problems.forEach((problem) => console.error(problem));
process.exitCode = problems.size > 0 ? 1 : 0;
