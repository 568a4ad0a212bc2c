// What MCP clients install from: Claude Desktop's bundle, Claude Code's plugin, and the MCP registry's entry.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DESCRIPTION, inRepository, run, stageFiles } from './release.mjs';

const factsOf = ({ version, homepage, repository }) => ({
  name: 'tabwright',
  version,
  description: DESCRIPTION,
  author: { name: repository.split('/')[0] },
  homepage,
  license: 'MIT',
});

export function buildBundles(release) {
  for (const { target, os, program, binary } of release.platforms) {
    const json = {
      manifest_version: '0.3',
      ...factsOf(release),
      display_name: 'Tabwright',
      icon: 'icon.png',
      server: { type: 'binary', entry_point: program, mcp_config: { command: `\${__dirname}/${program}` } },
      tools_generated: true,
      compatibility: { platforms: [os] },
    };
    const root = stageFiles(release, `mcpb-${target}`, {
      'manifest.json': { json },
      'icon.png': { copy: inRepository('web/extension/static/icons/128.png') },
      [program]: { copy: binary },
    });
    run('mcpb', ['pack', root, join(release.folder, `tabwright-${release.version}-${target}.mcpb`)]);
  }
}

export function buildPlugin(release) {
  const server = { command: 'npx', args: ['-y', `tabwright@${release.version}`] };
  const root = stageFiles(release, 'plugin', {
    '.claude-plugin/plugin.json': { json: factsOf(release) },
    '.mcp.json': { json: { mcpServers: { tabwright: server } } },
    skills: { copy: inRepository('skills') },
  });
  run('zip', ['-q', '-r', '-X', join(release.folder, `tabwright-plugin-${release.version}.zip`), '.'], root);
}

export function buildServerJson({ serverName, version, homepage, folder }) {
  const transport = { type: 'stdio' };
  const server = {
    $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
    name: serverName,
    title: 'Tabwright',
    description: DESCRIPTION,
    version,
    repository: { url: homepage, source: 'github' },
    packages: [{ registryType: 'npm', identifier: 'tabwright', version, runtimeHint: 'npx', transport }],
  };
  writeFileSync(join(folder, 'server.json'), `${JSON.stringify(server, null, 2)}\n`);
}
