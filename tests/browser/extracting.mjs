// What the extraction tests share.
import { readFileSync } from 'node:fs';

export const range = (count, first = 0) => Array.from({ length: count }, (_, n) => first + n);

export const pathIn = (reply) => reply.match(/bytes to (.+)$/m)[1];

export const readJsonLines = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean).map(JSON.parse);

/** The rows that a reply shows. */
export const rowsIn = (reply) =>
  reply
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map(JSON.parse);

/** Extracts to a file, and gives the reply with the file's rows. */
export async function extractAll(agent, args, options) {
  const reply = await agent.ok('extract', { ...args, output_file: 'rows.jsonl' }, options);
  return { reply, rows: readJsonLines(pathIn(reply)) };
}
