// Builds the bundles that the binary embeds. They are committed, so that installing needs no Node.js.
import { build } from 'esbuild';

const shared = { bundle: true, target: 'chrome125', charset: 'utf8', absWorkingDir: import.meta.dirname };

await build({
  ...shared,
  entryPoints: { page: 'page/src/index.ts' },
  outdir: 'page/dist',
  format: 'iife',
  // The bundle evaluates to its exports and leaves no global behind.
  globalName: 'tabwright',
  banner: { js: '(() => {' },
  footer: { js: 'return tabwright;\n})()' },
});
