// How long `extract` takes over a long list, from an open page to a CSV file.
import { readFileSync } from 'node:fs';
import { assert } from '../tests/harness/index.mjs';
import { tokensOf, typical } from './measure.mjs';

export const SPEC = {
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

export const people = (count) => Array.from({ length: count }, (_, n) => person(n)).join('');

export async function benchmarkExtract({ agent, site }) {
  const figures = {};
  for (const records of [10_000, 100_000]) {
    const url = site.page(people(records));
    await agent.ok('navigate', { url, waitUntil: 'load' });
    const { ms, result } = await typical(3, () => agent.ok('extract', { ...SPEC, output_file: 'people.csv' }));
    const lines = readFileSync(result.match(/bytes to (.+)/)[1], 'utf8')
      .trimEnd()
      .split('\r\n');
    const last = records - 1;
    assert.equal(lines.length, records + 1);
    assert.equal(
      lines.at(-1),
      `Person ${last},${site.url(`/people/${last}`)},Role ${last % 13},City ${last % 97},555-${last}`,
    );
    figures[`${records} records`] = { ms, tokens: tokensOf(result) };
  }
  return figures;
}
