// Apps that open and save files through the File System Access API.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, temporaryFolder, test } from '../harness/index.mjs';

const EDITOR = `<button id=open_>Open</button><button id=save>Save</button><button id=copy>Save as</button><p id=out></p>
  <script>
  let handle;
  open_.onclick = async () => {
    [handle] = await showOpenFilePicker();
    out.textContent = handle.name + ': ' + (await (await handle.getFile()).text());
  };
  save.onclick = async () => {
    const writable = await handle.createWritable({ keepExistingData: true });
    await writable.seek(4);
    await writable.write('new');
    await writable.write({ type: 'write', position: 0, data: new Uint8Array([65]) });
    await writable.truncate(8);
    await writable.close();
  };
  copy.onclick = async () => {
    const target = await showSaveFilePicker({ suggestedName: 'copy', types: [{ accept: { 'text/csv': ['.csv'] } }] });
    await new Blob(['a,b']).stream().pipeTo(await target.createWritable());
  };
  </script>`;

test('a file is opened by upload_file, and saved as a download', async ({ agent, tabwright }) => {
  const folder = temporaryFolder();
  const path = join(folder, 'notes.txt');
  writeFileSync(path, 'one two three');
  await tabwright.ok('uploads', 'allow', folder);
  await agent.open(EDITOR);
  assert.match(await agent.click('Open'), /give it one with upload_file/);
  assert.match(await agent.ok('upload_file', { ref: 'Open', paths: [path] }), /notes\.txt: one two three/);

  const savedBy = async (button) => {
    const [, id] = /download (\d+)/.exec(await agent.click(button));
    return /"(.+?)"/.exec(await agent.ok('downloads', { action: 'wait', id: Number(id) }))[1];
  };
  assert.equal(readFileSync(await savedBy('Save'), 'utf8'), 'Ane new ');
  assert.equal(readFileSync(path, 'utf8'), 'one two three');
  const copy = await savedBy('Save as');
  assert.match(copy, /copy\.csv$/);
  assert.equal(readFileSync(copy, 'utf8'), 'a,b');
});
