import type { CallResult } from '../../net/actions/caller.ts';
import { dim, green, type Outcome, red, table } from '../command.ts';

export function callOutcome(result: CallResult): Outcome {
  const { response, outcome, verified, call_id, substrate, nonce, signature } = result;
  const rows = Object.entries({ outcome, substrate, nonce, signature, call_id }).map(([key, text]) => [dim(key), text]);
  return {
    result,
    exitCode: outcome === 'ok' && verified ? 0 : 1,
    render: () => [
      ...(response === '' ? [dim('(no text)')] : response.split(/\r?\n/)),
      '',
      table([], [[dim('verified'), verified ? green('true') : red('false')], ...rows]),
    ],
  };
}
