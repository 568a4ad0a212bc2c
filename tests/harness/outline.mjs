/** The page text of a reply, with every ref spelled `ref`, so that it can be compared whole. */
export function contentOf(reply) {
  const fenced = reply.match(/^<page (\w+).*>\n([^]*?)\n<\/page \1>/m)?.[2] ?? '';
  return fenced.replace(/\bref_\d+/g, 'ref');
}

/** A template literal without the indentation of the test around it. */
export function lines([text]) {
  const all = text.split('\n').slice(1, -1);
  const indent = all[0].search(/\S/);
  return all.map((line) => line.slice(indent)).join('\n');
}
