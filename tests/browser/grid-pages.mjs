// Real data grids that draw only the rows and columns in view. Each is given `gridData`, by which tests judge it.
import { bundle } from '../harness/bundle.mjs';

/** Self-contained, because the page runs it too. Rows 7 and 8 are equal, and some cells are empty. */
export function gridData(rows, columns) {
  const cell = (row, column) => (row % 9 === 4 && column % 7 === 5 ? null : `r${row === 8 ? 7 : row}c${column}`);
  const entries = (row) => Array.from({ length: columns }, (_, column) => [`Col ${column}`, cell(row, column)]);
  return Array.from({ length: rows }, (_, row) => Object.fromEntries(entries(row)));
}

const SOURCES = {
  'AG Grid': `import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
    ModuleRegistry.registerModules([AllCommunityModule]);
    const pinned = (n) => (n === 0 ? 'left' : n === names.length - 1 ? 'right' : null);
    const columnDefs = names.map((field, n) => ({ field, width: 150, pinned: pinned(n) }));
    createGrid(box, { rowData: data, columnDefs, ...options });`,
  'MUI X': `import { createRoot } from 'react-dom/client';
    import { DataGrid } from '@mui/x-data-grid';
    const columns = names.map((field) => ({ field, width: 150 }));
    createRoot(box).render(<DataGrid rows={data.map((row, id) => ({ ...row, id }))} columns={columns} {...options} />);`,
  Handsontable: `import Handsontable from 'handsontable';
    new Handsontable(box, { data, colHeaders: names, rowHeaders: true, fixedColumnsStart: 1, colWidths: 150, width: 900,
      height: 500, licenseKey: 'non-commercial-and-evaluation', ...options });`,
};

export const GRIDS = Object.keys(SOURCES);
const bundles = {};

export const gridScript = (name) => (bundles[name] ??= bundle(SOURCES[name]));

export const gridPage = (rows, columns, options = {}) => `<!doctype html><h1>Stock</h1>
  <div id=box style="width: 900px; height: 500px"></div>
  <script>
    const data = (${gridData})(${rows}, ${columns}), names = Object.keys(data[0]), options = ${JSON.stringify(options)};
  </script><script src="/grid.js" charset=utf-8></script>`;
