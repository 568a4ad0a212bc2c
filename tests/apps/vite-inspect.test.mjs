// Under real Vite servers, every place that Tabwright names is compared with the app's own files.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { assert, test, until } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { projectFromNpm } from './support/install.mjs';

const FILES = {
  'src/pricing.ts': `type Coupon = { percent: number };

export function discount(coupon?: Coupon) {
  return coupon!.percent;
}`,
  'src/theme.css': `:root {
  --brand: teal;
}

button {
  color: blue;
}`,
};

const REACT = {
  'src/main.js': `import './main.jsx';`,
  'src/main.jsx': `import { createRoot } from 'react-dom/client';
import { Pay } from './Pay.jsx';
import './theme.css';

function App() {
  return (
    <main>
      <Pay />
    </main>
  );
}
createRoot(document.querySelector('#app')).render(<App />);`,
  'src/Pay.jsx': `import { discount } from './pricing.ts';
import './pay.css';

export function Pay() {
  function apply() {
    discount();
  }
  return (
    <div>
      <p>Total</p>
      <button className="pay" onClick={apply}>
        <b>Pay now</b>
      </button>
      <p>Thanks</p>
    </div>
  );
}`,
  'src/pay.css': `\n\n.pay {\n  color: var(--brand);\n}`,
};

const VUE = {
  'src/main.js': `import { createApp } from 'vue';\nimport App from './App.vue';\nimport './theme.css';\ncreateApp(App).mount('#app');`,
  'src/App.vue': `<script setup>\nimport Pay from './Pay.vue';\n</script>\n\n<template>\n  <main>\n    <Pay />\n  </main>\n</template>`,
  'src/Pay.vue': `<script setup>
import { discount } from './pricing.ts';

function apply() {
  discount();
}
</script>

<template>
  <div>
    <button class="back" @keyup.enter.prevent="apply">Back</button>
    <button class="pay" @click="apply">Pay now</button>
  </div>
</template>

<style scoped>
.pay {
  color: var(--brand);
}
</style>`,
};

const SVELTE = {
  'src/main.js': `import { mount } from 'svelte';\nimport App from './App.svelte';\nimport './theme.css';\nmount(App, { target: document.querySelector('#app') });`,
  'src/App.svelte': `<script>\n  import Pay from './Pay.svelte';\n</script>\n\n<main>\n  <Pay />\n</main>`,
  'src/Pay.svelte': `<script>
  import { discount } from './pricing.ts';

  function apply() {
    discount();
  }
</script>

<div>
  <button class="pay" onclick={apply}>Pay now</button>
</div>

<style>
  .pay {
    color: var(--brand);
  }
</style>`,
};

const CURRENT = {
  vite: '8.4.6',
  '@vitejs/plugin-react': '6.4.0',
  '@vitejs/plugin-vue': '6.1.2',
  '@sveltejs/vite-plugin-svelte': '7.4.0',
  react: '19.3.1',
  'react-dom': '19.3.1',
  vue: '3.5.49',
  svelte: '5.64.0',
};
const EARLIER = { vite: '5.4.19', '@vitejs/plugin-react': '4.3.4', react: '18.3.1', 'react-dom': '18.3.1' };

const APPS = {
  'React 19': [CURRENT, `plugin from '@vitejs/plugin-react'`, REACT],
  'React 18': [EARLIER, `plugin from '@vitejs/plugin-react'`, REACT],
  Vue: [CURRENT, `plugin from '@vitejs/plugin-vue'`, VUE],
  Svelte: [CURRENT, `{ svelte as plugin } from '@sveltejs/vite-plugin-svelte'`, SVELTE],
};

async function start(t, [versions, plugin, files], devSourcemap) {
  const modules = projectFromNpm('vite-inspect', versions);
  const app = await App.create();
  for (const [name, text] of Object.entries({ ...FILES, ...files })) app.write(name, text);
  app.write('package.json', { private: true, type: 'module' });
  app.write('index.html', '<!doctype html><div id="app"></div><script type="module" src="/src/main.js"></script>');
  app.write(
    'vite.config.js',
    `import ${plugin}; export default { plugins: [plugin()], css: { devSourcemap: ${devSourcemap} } }`,
  );
  mkdirSync(app.path('node_modules'));
  for (const name of readdirSync(modules).filter((name) => !name.startsWith('.'))) {
    symlinkSync(join(modules, name), app.path(`node_modules/${name}`));
  }
  const args = [join(modules, 'vite/bin/vite.js'), '--host', app.host, '--port', app.port, '--strictPort'];
  await app.start(t, process.execPath, args, { readyPath: '/src/main.js' });
  return app;
}

/** The source map that Vite now serves for a file, which holds its text. */
async function servedSource(app, file) {
  const script = await (await fetch(app.url(`/${file}`))).text();
  return Buffer.from(script.split('base64,').at(-1), 'base64').toString();
}

for (const [name, setup] of Object.entries(APPS)) {
  for (const devSourcemap of [false, true]) {
    test(`${name}, ${devSourcemap ? 'with' : 'without'} CSS maps`, async ({ agent, t }) => {
      const app = await start(t, setup, devSourcemap);
      const names = Object.keys({ ...FILES, ...setup[2] });
      const fileWith = (code) => names.find((file) => app.read(file).includes(code));
      const placeOf = (code) => {
        const lines = app.read(fileWith(code)).split('\n');
        return `${fileWith(code)}:${lines.findIndex((line) => line.includes(code)) + 1}`;
      };
      const assertHas = (reply, text) => assert.ok(reply.includes(text), `${text}\nis not in:\n${reply}`);
      const check = async () => {
        const inspection = await agent.ok('inspect', { ref: '.pay' });
        assertHas(inspection, `component: Pay ${placeOf('="pay"')}, in App ${placeOf('<Pay />')}`);
        assertHas(inspection, `lick ${placeOf('function apply')}\n`);
        assertHas(inspection, ` ${placeOf('color: var(--brand)')}`);
        assertHas(inspection, `--brand: teal · :root ${placeOf('--brand: teal')}${devSourcemap ? '\n' : ' unmapped'}`);
        assertHas(inspection, `beats color: blue · button ${placeOf('color: blue')}`);
        assertHas(await agent.click('.pay'), `" at ${placeOf('.percent')}:`);
        assertHas(
          await agent.ok('read_console_messages', { onlyErrors: true, limit: 1 }),
          `(${placeOf('  discount();')}:`,
        );
      };
      await agent.ok('navigate', { url: app.url() });
      await agent.ok('wait_for', { text: 'Pay now' });
      await check();

      // A hot update moves every line of the component.
      const component = fileWith('Pay now');
      app.write(component, `\n\n\n${app.read(component).replace('Pay now', 'Pay today')}`);
      await until(async () => (await agent.ok('read_page')).includes('Pay today'), 'the hot update');
      await check();
      if (!/\.(vue|svelte)$/.test(component)) return;

      // These edits bring a hot update of the styles alone, or none. Neither may reload the page.
      await agent.ok('javascript_tool', { text: 'window.isSamePage = true' });
      for (const [mark, edit] of [
        ['.first', (text) => text.replace(/<style.*\n/, '$&div { top: 0 } /* .first */\nbutton { left: 0 }\n')],
        ['above', (text) => `<!-- above -->\n\n\n\n${text}`],
      ]) {
        app.write(component, edit(app.read(component)));
        await until(async () => (await servedSource(app, component)).includes(mark), 'Vite to see the edit');
        await until(
          () =>
            check().then(
              () => true,
              () => false,
            ),
          'the places to move',
          3000,
        ).catch(check);
      }
      if (name === 'Vue') {
        assertHas(await agent.ok('inspect', { ref: '.back' }), `onKeyup ${placeOf('function apply')}\n`);
      }
      assertHas(await agent.ok('javascript_tool', { text: '`same: ${window.isSamePage}`' }), 'same: true');
    });
  }
}
