// Builds every package from the release archives in a folder. `scripts/package` runs this.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildBundles, buildPlugin, buildServerJson } from './clients.mjs';
import { buildFormula, buildInstallers } from './installers.mjs';
import { buildNpmPackages } from './npm.mjs';
import { loadRelease, sha256 } from './release.mjs';
import { buildWheels } from './wheel.mjs';

const [repository, version, folder] = process.argv.slice(2);
const release = loadRelease({ repository, version, folder });
try {
  for (const build of [
    buildNpmPackages,
    buildWheels,
    buildBundles,
    buildPlugin,
    buildServerJson,
    buildInstallers,
    buildFormula,
  ])
    build(release);
} finally {
  rmSync(release.stage, { recursive: true });
}

const names = readdirSync(folder).filter((name) => name !== 'SHA256SUMS');
const line = (name) => `${sha256(join(folder, name))}  ${name}\n`;
writeFileSync(join(folder, 'SHA256SUMS'), names.sort().map(line).join(''));
console.log(names.map((name) => join(folder, name)).join('\n'));
