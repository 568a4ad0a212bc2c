// How long `extract` takes over a long list, and what its reply costs. Alone: `node bench/extract.mjs`.
import { readFileSync } from 'node:fs';
import { argv } from 'node:process';
import { getEncoding } from 'js-tiktoken';
import { assert, test } from '../tests/harness/index.mjs';

const SPEC = {
  record: '.person',
  fields: {
    name: '.name',
    url: { sel: '.name', get: 'href' },
    role: '.role',
    city: '.city',
    phone: { sel: 'a[href^="tel:"]', get: 'href', strip: 'tel:' },
  },
};

const person = (n) =>
  `<div class=person><a class=name href="/people/${n}">Person ${n}</a> <span class=role>Role ${n % 13}</span> ` +
  `<span class=city>City ${n % 97}</span> ${n % 5 ? `<a href="tel:555-${n}">Call</a>` : ''}</div>`;

async function measure({ agent, site }, records, rounds) {
  const url = site.page(Array.from({ length: records }, (_, n) => person(n)).join(''));
  await agent.ok('navigate', { url, waitUntil: 'load' });
  const times = [];
  let reply;
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    reply = await agent.ok('extract', { ...SPEC, output_file: 'people.csv' });
    times.push(Math.round(performance.now() - began));
  }
  const lines = readFileSync(reply.match(/bytes to (.+)/)[1], 'utf8')
    .trimEnd()
    .split('\r\n');
  const last = records - 1;
  assert.equal(lines.length, records + 1);
  assert.equal(
    lines.at(-1),
    `Person ${last},${site.url(`/people/${last}`)},Role ${last % 13},City ${last % 97},555-${last}`,
  );
  const [firstMs] = times;
  const medianMs = times.sort((a, b) => a - b)[rounds >> 1];
  return { records, firstMs, medianMs, replyTokens: getEncoding('o200k_base').encode(reply).length };
}

/** Takes a harness test's context. Each time is one whole MCP call, from an open page to a CSV file. */
export async function benchmarkExtract(context) {
  const [small, large] = [await measure(context, 10_000, 5), await measure(context, 100_000, 3)];
  return { small, large, ratio: Math.round((large.medianMs / small.medianMs) * 10) / 10 };
}

if (argv[1] === import.meta.filename) {
  test('extract', { timeout: 300_000 }, async (context) => console.log(await benchmarkExtract(context)));
}
