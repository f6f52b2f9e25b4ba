import type { RunTable } from './run-tables.ts';

export type StoredTable = RunTable | 'sweeps' | 'sweep_cells' | 'sweep_runs';

interface View {
  /** The stored tables that it reads, each as `stored.<name>`. */
  needs: readonly StoredTable[];
  /** JSON columns of its own table that become structs, so that `avg(metrics.n_reviews)` needs no cast. */
  structs?: readonly string[];
  query: string;
}

export const VIEWS = {
  runs: { needs: ['runs'], structs: ['params', 'metrics'], query: 'from stored.runs' },
  events: {
    needs: ['events', 'lineage'],
    query: `select e.run, position, type, author.label as author, coalesce(author.vacant_id, event ->> 'by') as author_id,
        seq, ${timeOf('at_ms')} as time, at_ms, event::json as event
      from stored.events e left join stored.lineage author on author.run = e.run and author.vacant = e.vacant`,
  },
  reviews: {
    needs: ['reviews', 'lineage'],
    query: `select r.run, position, ${timeOf('at_ms')} as time, at_ms, reviewer.label as reviewer, target.label as target,
        source, substrate, score, factual, logical, relevance, honesty, weight,
        reviewer.vacant_id as reviewer_id, target.vacant_id as target_id
      from stored.reviews r
      left join stored.lineage reviewer on reviewer.run = r.run and reviewer.vacant = r.reviewer
      left join stored.lineage target on target.run = r.run and target.vacant = r.target`,
  },
  reputation: {
    needs: ['reputation', 'lineage'],
    query: `select run, label, r.* exclude (run, vacant), vacant_id
      from stored.reputation r join stored.lineage using (run, vacant)`,
  },
  lineage: {
    needs: ['lineage'],
    query: 'select * exclude (vacant) replace (parents::json::varchar[] as parents) from stored.lineage',
  },
  sweeps: {
    needs: ['sweeps'],
    query: 'select * replace (params::json as params, goal::json as goal, best::json as best) from stored.sweeps',
  },
  sweep_cells: { needs: ['sweep_cells'], structs: ['params'], query: 'from stored.sweep_cells' },
  sweep_runs: { needs: ['sweep_runs'], structs: ['params', 'metrics'], query: 'from stored.sweep_runs' },
} as const satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;
export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];

/** The views that a query may touch. Only these are loaded. */
export function viewsNamedIn(query: string): ViewName[] {
  const words = new Set(query.toLowerCase().match(/\w+/g));
  const listsAll = ['show', 'information_schema', 'duckdb_views', 'duckdb_columns'].some((word) => words.has(word));
  return VIEW_NAMES.filter((name) => listsAll || words.has(name));
}

/** A received event's clock is its author's, and may lie past the last timestamp. */
function timeOf(milliseconds: string): string {
  return `try(epoch_ms(${milliseconds}))`;
}
