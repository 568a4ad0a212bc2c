// Installs an app at a fixed version into the cache, once. Each function returns the folder that holds the app.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const CACHE = resolve(
  process.env.TABWRIGHT_APPS_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tabwright-apps'),
);

/** `fill` gets the empty folder, and a function that runs a command in it. */
function installOnce(name, version, fill) {
  const folder = join(CACHE, `${name}-${version}`);
  // Python and conda write absolute paths, so an app cannot be installed elsewhere and then moved into place.
  const mark = join(folder, '.installed');
  if (existsSync(mark)) return folder;
  console.log(`Installing ${name} ${version} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  fill(folder, (command, ...args) => {
    const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: folder, maxBuffer: Infinity });
    if (status !== 0) throw new Error(`\`${command} ${args.join(' ')}\` failed:\n${error ?? `${stdout}${stderr}`}`);
  });
  writeFileSync(mark, '');
  return folder;
}

/** Its programs are in `bin`. */
export function fromPypi(name, version) {
  return installOnce(name, version, (folder, run) => {
    run('python3', '-m', 'venv', folder);
    run(join(folder, 'bin/pip'), 'install', '--quiet', '--no-input', `${name}==${version}`);
  });
}

/** Returns the package's own folder. `optional` also installs its optional dependencies, such as a native program. */
export function fromNpm(name, version, { optional = false } = {}) {
  const folder = installOnce(name, version, (folder, run) => {
    const flags = ['--ignore-scripts', optional ? '--include=optional' : '--omit=optional', '--no-audit', '--no-fund'];
    run('npm', 'install', '--prefix', folder, ...flags, `${name}@${version}`);
  });
  return join(folder, 'node_modules', name);
}

/** Installs packages side by side, with the optional ones that hold native code. Returns their `node_modules`. */
export function projectFromNpm(name, versions) {
  const folder = installOnce(name, Object.values(versions).join('-'), (folder, run) => {
    const packages = Object.entries(versions).map((entry) => entry.join('@'));
    run('npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages);
  });
  return join(folder, 'node_modules');
}

/** Its programs are in `bin`. */
export function fromCondaForge(name, version) {
  const folder = installOnce(name, version, (folder, run) => {
    const places = ['--root-prefix', join(folder, 'mamba'), '--prefix', join(folder, 'env')];
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    run('micromamba', 'create', '--yes', '--quiet', ...places, ...channel, `${name}==${version}`);
  });
  return join(folder, 'env');
}

/**
 * Unpacks the packages as if the folder were `/`, so that none of their dependencies is installed and no service
 * starts. `series` is a version without its last parts, because Debian keeps only the newest security update.
 */
export function fromDebian(names, series) {
  return installOnce(names[0], series.replace(/^\d+:/, ''), (folder, run) => {
    run('apt-get', 'download', ...names.map((name) => `${name}=${series}.*`));
    for (const archive of readdirSync(folder)) {
      run('dpkg-deb', '--extract', archive, folder);
      rmSync(join(folder, archive));
    }
  });
}
