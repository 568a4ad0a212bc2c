// The scripts that the hub evaluates through DevTools, other than the page script. Each is a single expression and
// defines no global.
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
  // The exports become a plain object. esbuild's IIFE format would call built-ins that the page may have replaced.
  return `(() => {\n'use strict';\n${outputFiles[0].text.replace(/\bexport ?\{(?=[^{]*$)/, 'return {')}})()`;
}

export async function mainWorldBundles() {
  return new Map([
    ['main-world.js', `${await exportsOf('main-world')}\n`],
    ['invoke.js', `${await exportsOf('invoke')}.invoke\n`],
    ['has-extension.js', `${await exportsOf('has-extension')}.hasExtension()\n`],
    ['latest-copy.js', `${await exportsOf('latest-copy')}.latestCopy()\n`],
    ['environment.js', `${await exportsOf('environment')}.describeEnvironment()\n`],
    ['geolocation.js', `${await exportsOf('geolocation')}.emulateLocation\n`],
    ['picked.js', `${await exportsOf('picked')}.picked\n`],
    ['print.js', `${await exportsOf('print')}.printAgain()\n`],
    // The hub appends the call's argument. It recognises the tracker's stack frames by this source URL.
    ['tracker.js', `//# sourceURL=tabwright-tracker\n${await exportsOf('tracker/index', true)}.install\n`],
  ]);
}
