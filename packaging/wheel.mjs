// A wheel for each platform. It holds no Python: installers put a wheel's scripts on the PATH as they are.
import { readFileSync } from 'node:fs';
import { DESCRIPTION, inRepository, run, stageFiles } from './release.mjs';

function platformTag({ target, os, cpu, binary }) {
  if (os === 'win32') return 'win_amd64';
  if (os === 'darwin') return cpu === 'x64' ? 'macosx_10_12_x86_64' : 'macosx_11_0_arm64';
  // The tag promises a glibc, so it is read from the versions that the binary asks for.
  const minors = [...readFileSync(binary, 'latin1').matchAll(/\0GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor));
  return `manylinux_2_${Math.max(17, ...minors)}_${target.split('-')[0]}`;
}

export function buildWheels(release) {
  // Python writes 1.0.0-rc.1 as 1.0.0rc1.
  const version = release.version.replace(/-(a|b|rc)[a-z]*\.?/, '$1');
  const metadata = `Metadata-Version: 2.4
Name: tabwright
Version: ${version}
Summary: ${DESCRIPTION}
License-Expression: MIT
License-File: LICENSE
Project-URL: Homepage, ${release.homepage}
Description-Content-Type: text/markdown

${readFileSync(inRepository('README.md'), 'utf8')}
<!-- mcp-name: ${release.serverName} -->
`;
  for (const platform of release.platforms) {
    const info = `tabwright-${version}.dist-info`;
    const root = stageFiles(release, `wheel-${platform.target}`, {
      [`tabwright-${version}.data/scripts/${platform.program}`]: { copy: platform.binary },
      [`${info}/METADATA`]: metadata,
      [`${info}/WHEEL`]: `Wheel-Version: 1.0\nGenerator: wheel\nRoot-Is-Purelib: false\nTag: py3-none-${platformTag(platform)}\n`,
      [`${info}/licenses/LICENSE`]: { copy: inRepository('LICENSE') },
    });
    run('wheel', ['pack', root, '--dest-dir', release.folder]);
  }
}
