// The full soak, run by scripts/soak. Its memory and time limits hold for a release build.
import { assert, test } from '../harness/index.mjs';
import { soak } from './soak.mjs';

const [seed = 1, calls = 10_000, seconds = Infinity] = process.argv.slice(2).map(Number);

test('fifty agents work while the parts die', { timeout: Infinity }, async (context) => {
  const { hubMb, largestAgentMb, slowestRecoveryMs } = await soak(context, {
    agents: 50,
    calls,
    faults: Math.min(Math.max(Math.round(calls / 500), 8), 60),
    // Longer than the time for which a page may leave a command unanswered.
    suspensionMs: 12_000,
    seed,
    seconds,
  });
  const resident = hubMb.map(({ resident }) => resident);
  assert.ok(Math.max(...resident) < 50, 'the hub stays under 50 MB');
  assert.ok(resident.at(-1) < resident[1] * 1.25, "the hub's memory stays level");
  assert.ok(largestAgentMb.share < 8, 'each agent takes under 8 MB of the machine');
  assert.ok(slowestRecoveryMs < 3000, 'a call works within 3 s of the parts being back');
});
