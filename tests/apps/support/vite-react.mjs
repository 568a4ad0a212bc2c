import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { App } from './app.mjs';
import { projectFromNpm } from './install.mjs';

const modules = projectFromNpm('vite-react', {
  vite: '8.4.6',
  '@vitejs/plugin-react': '6.4.0',
  react: '19.3.1',
  'react-dom': '19.3.1',
});

/** Serves a copy of `tests/apps/vite-react` with Vite's development server, until the test `t` ends. */
export async function startViteReact(t) {
  const app = await App.create();
  cpSync(join(import.meta.dirname, '../vite-react'), app.folder, { recursive: true });
  app.write('package.json', { private: true, type: 'module' });
  // Vite writes its cache into this folder, so each run has its own, with links to the packages.
  mkdirSync(app.path('node_modules'));
  for (const name of readdirSync(modules).filter((name) => !name.startsWith('.'))) {
    symlinkSync(join(modules, name), app.path(`node_modules/${name}`));
  }
  const args = [join(modules, 'vite/bin/vite.js'), '--host', app.host, '--port', app.port, '--strictPort'];
  await app.start(t, process.execPath, args, { readyPath: '/src/main.jsx' });
  return app;
}

/** The `file:line` of the one line in the app's file that holds `code`. */
export function placeOf(app, file, code) {
  const lines = app.read(file).split('\n');
  const found = lines.flatMap((line, index) => (line.includes(code) ? [index + 1] : []));
  assert.equal(found.length, 1, `${file} should hold ${code} once`);
  return `${file}:${found[0]}`;
}
