const EMPTY = { string: '', integer: 0, number: 0, boolean: false, array: [], object: {} };

/** The arguments as a model sends them that must fill in every property of the schema. */
export function padded(schema, args) {
  const unused = Object.entries(schema.properties).map(([name, { type, enum: choices }]) => [
    name,
    choices?.[0] ?? EMPTY[type],
  ]);
  return { ...Object.fromEntries(unused), ...args };
}
