// What DevTools evaluates besides the page script. Each bundle is one expression and leaves no global behind.
import { build } from 'esbuild';

async function exportsOf(name, minifyWhitespace = false) {
  const { outputFiles } = await build({
    entryPoints: [`src/${name}.ts`],
    absWorkingDir: import.meta.dirname,
    bundle: true,
    format: 'esm',
    target: 'chrome140',
    minifyWhitespace,
    write: false,
  });
  // A plain object instead of esbuild's interop helpers, which would call built-ins that the page may have patched.
  return `(() => {\n'use strict';\n${outputFiles[0].text.replace(/\bexport ?\{(?=[^{]*$)/, 'return {')}})()`;
}

export async function mainWorldBundles() {
  return new Map([
    ['main-world.js', `${await exportsOf('main-world')}\n`],
    ['invoke.js', `${await exportsOf('invoke')}.invoke\n`],
    ['has-extension.js', `${await exportsOf('has-extension')}.hasExtension()\n`],
    ['latest-copy.js', `${await exportsOf('latest-copy')}.latestCopy()\n`],
    ['print.js', `${await exportsOf('print')}.printAgain()\n`],
    // The hub appends the call's argument. The name is how our frames are known in a stack.
    ['tracker.js', `//# sourceURL=tabwright-tracker\n${await exportsOf('tracker/index', true)}.install\n`],
  ]);
}
