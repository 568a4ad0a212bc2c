import { readFileSync } from 'node:fs';
import { getEncoding } from 'js-tiktoken';

const encoding = getEncoding('o200k_base');

export const tokensOf = (text) => encoding.encode(text, 'all').length;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** `{ ms, result }` of one run of `work`. */
export async function timed(work) {
  const began = performance.now();
  const result = await work();
  return { ms: Math.round(performance.now() - began), result };
}

/** The median time of `work` over `rounds` runs, each after `prepare`, and its last result. */
export async function typical(rounds, work, prepare = () => {}) {
  const runs = [];
  for (let round = 1; round <= rounds; round++) {
    await prepare(round);
    runs.push(await timed(() => work(round)));
  }
  return { ms: median(runs.map(({ ms }) => ms)), result: runs.at(-1).result };
}

/** Proportional memory, which counts code that processes share only once. */
export function megabytesOf(pid) {
  const [, kilobytes] = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8').match(/^Pss:\s+(\d+)/m);
  return Math.round(kilobytes / 102.4) / 10;
}
