import type { Overview } from '../../../../protocol';

const KEY = 'mcpConfig';

/**
 * The JSON that configures an MCP client. Only the hub knows the program's path, so it is cached for when no hub runs.
 */
export function mcpConfig(overview?: Overview): string {
  const entry = (tabwright: object) => JSON.stringify({ mcpServers: { tabwright } }, null, 2);
  if (!overview) return localStorage.getItem(KEY) ?? entry({ command: 'tabwright' });
  const env = overview.environment.length ? Object.fromEntries(overview.environment) : undefined;
  const config = entry({ command: overview.program, env });
  localStorage.setItem(KEY, config);
  return config;
}
