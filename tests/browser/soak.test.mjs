import { test } from '../harness/index.mjs';
import { requireLinux } from '../harness/systems.mjs';
import { soak } from '../soak/soak.mjs';

test('a short soak: no action is duplicated, misplaced or misreported', { timeout: 300_000 }, (context) => {
  requireLinux('/proc, to measure memory');
  return soak(context, { agents: 8, calls: 400, faults: 5, seed: Number(process.env.SOAK_SEED ?? 1) });
});
