import { join } from 'node:path';

/** Bundles JavaScript or JSX source that imports npm packages, for `site.route('/app.js', …)`. */
export async function bundle(source) {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    stdin: { contents: source, loader: 'jsx', resolveDir: join(import.meta.dirname, '..') },
    bundle: true,
    write: false,
    jsx: 'automatic',
    loader: { '.css': 'text' },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return outputFiles[0].text;
}
