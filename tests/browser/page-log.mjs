// Lets a test ask its page what really happened.

/** Gives the page a `log` function, whose entries `logOf` returns. */
export const LOG = '<script>window.entries = []; window.log = (entry) => void entries.push(entry)</script>';

/** The value of an expression in the page. It travels encoded, so that masking leaves it as it is. */
export async function valueOf(agent, expression) {
  const text = `'<<' + new TextEncoder().encode(JSON.stringify(${expression})).join('.') + '>>'`;
  const bytes = (await agent.ok('javascript_tool', { text, max_chars: 100_000 })).match(/<<([\d.]*)>>/)[1];
  return JSON.parse(Buffer.from(bytes.split('.').map(Number)).toString());
}

export function logOf(agent) {
  return valueOf(agent, 'entries');
}
