// Every benchmark, or those named as arguments. docs/performance.md has the current figures.
import { configure, test } from '../tests/harness/index.mjs';
import { benchmarkCalls } from './calls.mjs';
import { benchmarkExtract } from './extract.mjs';
import { benchmarkFloods } from './floods.mjs';
import { benchmarkLargePages } from './large-pages.mjs';
import { benchmarkMemory } from './memory.mjs';
import { benchmarkScale } from './scale.mjs';
import { benchmarkScript } from './script.mjs';
import { benchmarkTabs } from './tabs.mjs';
import { benchmarkTools } from './tools.mjs';
import { benchmarkWorkflow } from './workflow.mjs';

configure({ flags: ['--enable-features=WebMCP'] });

const BENCHMARKS = {
  calls: benchmarkCalls,
  tools: benchmarkTools,
  scale: benchmarkScale,
  'large-pages': benchmarkLargePages,
  floods: benchmarkFloods,
  extract: benchmarkExtract,
  memory: benchmarkMemory,
  workflow: benchmarkWorkflow,
  script: benchmarkScript,
  tabs: benchmarkTabs,
};

const named = process.argv.slice(2);
for (const name of named.length ? named : Object.keys(BENCHMARKS)) {
  if (!BENCHMARKS[name])
    throw new Error(`There is no benchmark ${name}. They are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  test(name, { timeout: 600_000 }, async (context) => console.table(await BENCHMARKS[name](context)));
}
