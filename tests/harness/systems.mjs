// What differs between operating systems: which tests can run, and how paths are written.
export const IS_LINUX = process.platform === 'linux';
export const IS_WINDOWS = process.platform === 'win32';

/** Thrown from a test's body to skip the test. */
export class Unsupported extends Error {}

/** Skips the current test on macOS and Windows, which lack `what`. */
export function requireLinux(what) {
  if (!IS_LINUX) throw new Unsupported(`needs ${what}`);
}

/** Skips the current test on Windows, which lacks `what`. */
export function requireUnix(what) {
  if (IS_WINDOWS) throw new Unsupported(`needs ${what}`);
}

/** The path of the first output file that a reply names. Wine calls the root of the file system `Z:`. */
export function savedPath(reply) {
  const [path] = reply.match(/(?:\b[A-Z]:\\|\/)\S+[\\/]outputs[\\/]\S+\w/);
  return IS_WINDOWS ? path : path.replace(/^Z:/, '').replaceAll('\\', '/');
}
