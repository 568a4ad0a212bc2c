/** @type {import('dependency-cruiser').IConfiguration} */
export default {
  forbidden: [
    {
      name: 'no-circular-folders',
      comment: 'Two folders must not import each other, directly or through others.',
      severity: 'error',
      scope: 'folder',
      from: { path: '^web/[^/]+/src/' },
      to: { circular: true },
    },
    {
      name: 'no-circular-files',
      comment: 'The folder rule does not see circles through the files that lie directly in src.',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    // Imports of types count too.
    tsPreCompilationDeps: true,
    doNotFollow: 'node_modules',
  },
};
