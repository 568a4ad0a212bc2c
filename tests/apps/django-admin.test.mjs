// Django's admin answers a form that it refuses with status 200 and the same page.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { assert, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromPypi } from './support/install.mjs';

const python = join(fromPypi('django', '5.2.20'), 'bin/python');
const PASSWORD = crypto.randomUUID();

for (const [language, save] of [
  ['en-us', 'Save'],
  ['de', 'Sichern'],
]) {
  test(`Django admin (${language}): a batch adds groups, and fails the rows that it refuses`, async (context) => {
    const { agent, tabwright, t } = context;
    const app = await App.create();
    const env = { ...app.env, DJANGO_SUPERUSER_PASSWORD: PASSWORD };
    const run = (...args) => execFileSync(python, args, { cwd: app.folder, env, encoding: 'utf8' });
    run('-m', 'django', 'startproject', 'shop', '.');
    app.write('shop/settings.py', `${app.read('shop/settings.py')}\nLANGUAGE_CODE = '${language}'\n`);
    run('manage.py', 'migrate');
    run('manage.py', 'createsuperuser', '--noinput', '--username=admin', '--email=admin@example.com');
    const command = ['manage.py', 'runserver', '--noreload', `${app.host}:${app.port}`];
    await app.start(t, python, command, { readyPath: '/admin/login/' });

    await agent.ok('navigate', { url: app.url('/admin/auth/group/add/') });
    const fields = Object.entries({ '#id_username': 'admin', '#id_password': PASSWORD });
    await agent.ok('form_input', { fields: fields.map(([ref, value]) => ({ ref, value })), submit: true });
    await agent.ok('form_input', { ref: '#id_name', value: 'Editors' });
    await agent.click(save);
    await agent.ok('workflow', { action: 'save', name: language, keep: '3-', inputs: { name: 'Editors' } });
    t.diagnostic(await agent.ok('workflow', { action: 'steps', name: language }));

    const names = ['Sales', 'Editors', 'Error handlers', 'R&D <2027> “Süd”'];
    const rows = app.write('groups.csv', ['name', ...names].join('\n'));
    const { stdout, stderr } = await tabwright.run(['run', language, '--inputs', rows]);
    t.diagnostic(app.read(`groups.${language}.results.csv`));
    assert.match(stdout, /^3 done, 1 failed;/, stderr);
    assert.match(stderr, /^line 3: \[unexpected_outcome\].*(already exists|existiert bereits)/);
    const query =
      "import sqlite3; print(*sqlite3.connect('db.sqlite3').execute('SELECT group_concat(name) FROM (SELECT name FROM auth_group ORDER BY id)').fetchone())";
    assert.equal(run('-c', query).trim(), `Editors,${names.filter((name) => name !== 'Editors')}`);

    // A script renames each group that begins with E or R, and is stopped by the name that is taken.
    const code = `await navigate({ url: inputs.list });
      const { rows } = await extract({ record: '#result_list tbody tr', fields: { name: 'th', url: { sel: 'a', get: 'href' } } });
      for (const { name, url } of rows.filter(({ name }) => /^[ER]/.test(name))) {
        await navigate({ url });
        await form_input({ ref: '#id_name', value: name.startsWith('R') ? 'Sales' : name.toUpperCase(), submit: true });
      }`;
    const stopped = await agent.fails('unexpected_outcome', 'run_script', {
      code,
      inputs: { list: app.url('/admin/auth/group/') },
    });
    assert.match(stopped, /line 5.*(already exists|existiert bereits)/);
    assert.equal(run('-c', query).trim(), `EDITORS,Sales,ERROR HANDLERS,${names.at(-1)}`);
  });
}
