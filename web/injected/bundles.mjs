// What DevTools evaluates besides the page script. Each bundle is one expression and leaves no global behind.
import { build } from 'esbuild';

async function exportsOf(name) {
  const { outputFiles } = await build({
    entryPoints: [`src/${name}.ts`],
    absWorkingDir: import.meta.dirname,
    bundle: true,
    format: 'esm',
    target: 'chrome140',
    write: false,
  });
  // A plain object instead of esbuild's interop helpers, which would call built-ins that the page may have patched.
  return `(() => {\n${outputFiles[0].text.replace(/^export \{/m, 'return {')}})()`;
}

export async function injectedBundles() {
  const probe = await exportsOf('probe');
  const conditions = ['timeout', 'interval', 'clear', 'frame'].map((kind) => [
    `probe-${kind}.js`,
    `${probe}.probe("${kind}", arguments)\n`,
  ]);
  return new Map([
    ['main-world.js', `${await exportsOf('main-world')}\n`],
    ['invoke.js', `${await exportsOf('invoke')}.invoke\n`],
    ['has-extension.js', `${await exportsOf('has-extension')}.hasExtension()\n`],
    ['latest-copy.js', `${await exportsOf('latest-copy')}.latestCopy()\n`],
    ...conditions,
  ]);
}
