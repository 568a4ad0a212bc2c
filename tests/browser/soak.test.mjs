import { test } from '../harness/index.mjs';
import { soak } from '../soak/soak.mjs';

test('a short soak: no action is duplicated, misplaced or misreported', { timeout: 300_000 }, (context) =>
  soak(context, { agents: 8, calls: 500, faults: 5, seed: Number(process.env.SOAK_SEED ?? 1) }),
);
