// Builds the bundles that the binary embeds. They are committed, so that installing needs no Node.js.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { mainWorldBundles } from './main-world/bundles.mjs';
import { unclobber } from './page/unclobber.mjs';

const inWeb = (...path) => join(import.meta.dirname, ...path);
const filesIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();

/** Returns a map from each output file's name to its contents. */
async function bundle(options) {
  const shared = { bundle: true, target: 'chrome140', charset: 'utf8', absWorkingDir: inWeb() };
  const { outputFiles } = await build({ ...shared, ...options, outdir: 'out', write: false });
  return new Map(outputFiles.map((file) => [relative(inWeb('out'), file.path), file.text]));
}

/** Unchanged files are not rewritten, because Cargo recompiles any crate that embeds a newer file. */
function writeFolder(folder, files) {
  for (const name of filesIn(folder)) if (!files.has(name)) rmSync(join(folder, name));
  for (const [name, contents] of files) {
    const path = join(folder, name);
    if (existsSync(path) && readFileSync(path).equals(Buffer.from(contents))) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
}

function pageScript() {
  return bundle({
    entryPoints: { page: 'page/src/index.ts' },
    format: 'iife',
    plugins: [unclobber],
    // The script is sent to each document and parsed there, so its size matters.
    minify: true,
    // The bundle evaluates to its exports. It also keeps them in a global of the isolated world, which the page
    // cannot see, for a later DevTools session to reuse.
    globalName: 'tabwright',
    banner: { js: '(() => {' },
    footer: { js: 'return (globalThis.latestCopy = tabwright);\n})()' },
  });
}

function manifest() {
  const [, version] = readFileSync(inWeb('../Cargo.toml'), 'utf8').match(/^version = "(.+)"$/m);
  const source = JSON.parse(readFileSync(inWeb('extension/manifest.json'), 'utf8'));
  // Chrome allows only numbers in `version`, so a pre-release suffix appears only in `version_name`.
  return `${JSON.stringify({ ...source, version: version.split(/[-+]/)[0], version_name: version }, null, 2)}\n`;
}

/** Replaces each `<!-- include NAME -->` with that file from `extension/partials`. */
const withPartials = (html) =>
  html.replace(/<!-- include (\S+) -->/g, (_, name) =>
    withPartials(readFileSync(inWeb('extension/partials', name), 'utf8').trim()),
  );

/** The worker, the script of each page, and all of `static`. */
async function extension() {
  const files = await bundle({
    entryPoints: {
      worker: 'extension/src/background/worker.ts',
      opener: 'extension/src/background/opener-page.ts',
      popup: 'extension/src/ui/popup/main.ts',
      panel: 'extension/src/ui/panel/main.ts',
      welcome: 'extension/src/ui/welcome/main.ts',
      options: 'extension/src/ui/options/main.ts',
    },
    format: 'esm',
  });
  for (const name of filesIn(inWeb('extension/static'))) {
    const contents = readFileSync(inWeb('extension/static', name));
    files.set(name, name.endsWith('.html') ? withPartials(String(contents)) : contents);
  }
  files.set('manifest.json', manifest());

  // A running worker compares the stamp inside it with the one on disk, to learn that it is outdated.
  const digest = createHash('sha256');
  for (const name of [...files.keys()].sort()) digest.update(files.get(name));
  const stamp = digest.digest('hex').slice(0, 16);
  files.set('worker.js', `const BUILD_STAMP = "${stamp}";\n${files.get('worker.js')}`);
  return files.set('build.txt', stamp);
}

writeFolder(inWeb('page/dist'), await pageScript());
writeFolder(inWeb('main-world/dist'), await mainWorldBundles());
writeFolder(inWeb('extension/dist'), await extension());
