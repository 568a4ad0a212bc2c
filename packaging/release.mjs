// What all packages are built from: the release's facts, and the binary of each platform that has an archive.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** `os` and `cpu` are Node.js's names. */
const PLATFORMS = [
  { target: 'x86_64-unknown-linux-gnu', os: 'linux', cpu: 'x64' },
  { target: 'aarch64-unknown-linux-gnu', os: 'linux', cpu: 'arm64' },
  { target: 'x86_64-apple-darwin', os: 'darwin', cpu: 'x64' },
  { target: 'aarch64-apple-darwin', os: 'darwin', cpu: 'arm64' },
  { target: 'x86_64-pc-windows-msvc', os: 'win32', cpu: 'x64' },
];

export const DESCRIPTION = 'Lets any AI agent work in the browser you are already signed into';

export const inRepository = (...path) => join(import.meta.dirname, '..', ...path);
export const sha256 = (file) => createHash('sha256').update(readFileSync(file)).digest('hex');
export const run = (command, args, cwd) => execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

export function loadRelease({ repository, version, folder }) {
  if (!/^[\w.-]+\/[\w.-]+$/.test(repository)) throw new Error('Name the GitHub repository as OWNER/NAME.');
  const stage = mkdtempSync(join(tmpdir(), 'tabwright-packages-'));
  const platforms = PLATFORMS.flatMap((platform) => {
    const [name, isWindows] = [`tabwright-${version}-${platform.target}`, platform.os === 'win32'];
    const [archive, program] = isWindows ? [`${name}.zip`, 'tabwright.exe'] : [`${name}.tar.gz`, 'tabwright'];
    if (!existsSync(join(folder, archive))) return [];
    run(isWindows ? 'unzip' : 'tar', [isWindows ? '-q' : '-xzf', join(folder, archive)], stage);
    return { ...platform, archive, program, binary: join(stage, name, program) };
  });
  if (!platforms.length) throw new Error(`${folder} has no archive of version ${version}.`);
  const homepage = `https://github.com/${repository}`;
  return {
    repository,
    version,
    folder,
    stage,
    platforms,
    homepage,
    downloads: `${homepage}/releases/download/v${version}`,
    /** The MCP registry checks that each package names its server. */
    serverName: `io.github.${repository.split('/')[0]}/tabwright`,
  };
}

/** Fills a new folder. Each file is given as text, as `{ json }`, or as `{ copy }` with the path of its source. */
export function stageFiles({ stage }, name, files) {
  const root = join(stage, name);
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content.copy) cpSync(content.copy, file, { recursive: true });
    else writeFileSync(file, content.json ? `${JSON.stringify(content.json, null, 2)}\n` : content);
  }
  return root;
}
