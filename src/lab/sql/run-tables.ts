import type { Columns } from '../../store/sql/database.ts';

const TEXT = 'VARCHAR';
const WHOLE = 'BIGINT';
const REAL = 'DOUBLE';
const FLAG = 'BOOLEAN';

/**
 * The rows that a run gives. Vacants are indexes, and the views join their names in: handing text to DuckDB is most of
 * what loading costs.
 */
export const RUN_TABLES = {
  runs: {
    run: TEXT,
    kind: TEXT,
    scenario: TEXT,
    seed: WHOLE,
    sign: TEXT,
    events: WHOLE,
    root: TEXT,
    path: TEXT,
    params: TEXT,
    metrics: TEXT,
  },
  lineage: {
    run: TEXT,
    vacant: WHOLE,
    label: TEXT,
    vacant_id: TEXT,
    state: TEXT,
    generation: WHOLE,
    path: TEXT,
    parents: TEXT,
    closed: FLAG,
    anchor: FLAG,
    ancestor_custody_uncertain: FLAG,
  },
  events: { run: TEXT, position: WHOLE, type: TEXT, vacant: WHOLE, seq: WHOLE, at_ms: WHOLE, event: TEXT },
  reviews: {
    run: TEXT,
    position: WHOLE,
    at_ms: WHOLE,
    reviewer: WHOLE,
    target: WHOLE,
    source: TEXT,
    substrate: TEXT,
    score: REAL,
    factual: REAL,
    logical: REAL,
    relevance: REAL,
    honesty: REAL,
    weight: REAL,
  },
  reputation: {
    run: TEXT,
    vacant: WHOLE,
    rank: WHOLE,
    mean: REAL,
    ucb: REAL,
    factual: REAL,
    logical: REAL,
    relevance: REAL,
    honesty: REAL,
    adoption: REAL,
    effective_sample: REAL,
  },
} as const satisfies Record<string, Columns>;

export type RunTable = keyof typeof RUN_TABLES;
