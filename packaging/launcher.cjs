#!/usr/bin/env node
// The npm package's command. It runs the binary from this platform's package.
const { spawn } = require('node:child_process');

const name = `tabwright-${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${name}/tabwright${process.platform === 'win32' ? '.exe' : ''}`);
} catch {
  console.error(
    `tabwright: ${name} is not installed. Either it does not exist, or optional dependencies were omitted.`,
  );
  process.exit(1);
}

const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
// A terminal sends Ctrl-C to the child as well, and a second one would cut its clean-up short.
process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
process.on('SIGTERM', () => child.kill('SIGTERM'));
child.on('exit', (code) => process.exit(code ?? 1));
