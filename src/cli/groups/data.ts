import type { Group } from '../shell/route.ts';

export const data: Group = {
  heading: 'Data',
  commands: [
    ['import', 'Turn a table of real ratings into a log', () => import('../commands/import.ts')],
    ['evaluate', 'Test how well mechanisms foresee real ratings', () => import('../commands/evaluate.ts')],
    ['sql', 'Query runs, events, reviews, lineage and sweeps', () => import('../commands/sql.ts')],
    ['export', 'Write those tables as Parquet, CSV or a DuckDB file', () => import('../commands/export.ts')],
  ],
};
