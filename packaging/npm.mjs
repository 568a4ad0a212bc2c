// One package holds each platform's binary. The main package depends on them all optionally, and npm installs the
// one that fits, so no install script or download is needed.
import { DESCRIPTION, inRepository, run, stageFiles } from './release.mjs';

export function buildNpmPackages(release) {
  const { version, homepage, platforms, folder, serverName } = release;
  const nameOf = ({ os, cpu }) => `tabwright-${os}-${cpu}`;
  const pack = (name, manifest, files) => {
    const repository = { type: 'git', url: `git+${homepage}.git` };
    const json = { name, version, description: DESCRIPTION, license: 'MIT', homepage, repository, ...manifest };
    const all = { 'package.json': { json }, LICENSE: { copy: inRepository('LICENSE') }, ...files };
    run('npm', ['pack', '--silent', '--pack-destination', folder], stageFiles(release, `npm-${name}`, all));
  };
  for (const platform of platforms) {
    const { os, cpu, program, binary } = platform;
    const libc = os === 'linux' ? ['glibc'] : undefined;
    pack(nameOf(platform), { os: [os], cpu: [cpu], libc, preferUnplugged: true }, { [program]: { copy: binary } });
  }
  const optionalDependencies = Object.fromEntries(platforms.map((platform) => [nameOf(platform), version]));
  pack(
    'tabwright',
    { mcpName: serverName, bin: { tabwright: 'launcher.cjs' }, engines: { node: '>=18' }, optionalDependencies },
    {
      'launcher.cjs': { copy: inRepository('packaging/launcher.cjs') },
      'README.md': { copy: inRepository('README.md') },
    },
  );
}
