import { optionsFor, Referee } from '../projections/referee.ts';
import { type LogReport, type VerifyOptions, verifyLog } from './verify-log.ts';

/** All that `vacant verify` checks: seals, signatures, sequence and rules. */
export function verifyWithRules(path: string, options: Omit<VerifyOptions, 'rules'> = {}): Promise<LogReport> {
  return verifyLog(path, {
    ...options,
    rules(opened) {
      const referee = new Referee(optionsFor(opened));
      return (entry) => referee.admit(entry);
    },
  });
}
