// Counts the tokens of the replies that a test file's tasks got, and keeps the replies for reading.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after } from 'node:test';
import { getEncoding } from 'js-tiktoken';

const FOLDER = join(import.meta.dirname, '../../../target/transcripts');
const calls = [];

export function record(tool, args, reply) {
  calls.push({ tool, args, reply });
}

// Counting waits until the end, so that it does not slow the task down.
after(() => {
  if (!calls.length) return;
  const encoding = getEncoding('o200k_base');
  const name = basename(process.argv[1], '.test.mjs');
  const counts = calls.map(({ reply }) => encoding.encode(reply, [], []).length);
  const entries = calls.map(
    ({ tool, args, reply }, n) => `> ${tool} ${JSON.stringify(args)} (${counts[n]} tokens)\n${reply}\n`,
  );
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, `${name}.txt`), entries.join('\n'));
  console.log(`${name}: ${counts.reduce((sum, count) => sum + count)} tokens in ${calls.length} replies`);
});
