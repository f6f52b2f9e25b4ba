import { type Line, yellow } from '../command.ts';

export const IMPORTED_NOTE: Line = [
  yellow('imported'),
  ' from a table: no rater signed these ratings, and none cites a call',
];
