import type { LogReport } from '../../store/verify-log.ts';
import { dim, green, red, table, type View } from '../command.ts';
import { IMPORTED_NOTE } from './imported-note.ts';

export function* logReportView(path: string, report: LogReport): View {
  const { ok, origin, key, sign, checked, events, blocks, root, finished, unsealed_bytes } = report;
  yield [ok ? green('verified') : red('FAILED'), ` ${path}`];
  if (report.imported) yield IMPORTED_NOTE;
  const checks = Object.entries(checked).flatMap(([name, done]) => (done ? [name] : []));
  const unsigned = sign === 'seals' ? ' (no author signatures: only the seals of this log are signed)' : '';
  const ending = finished ? ', finished' : ok ? ', still open' : ' before the fault';
  yield table(
    [],
    [
      [dim('checked'), `${checks.join(', ') || 'nothing'}${unsigned}`],
      [dim('events'), `${events.toLocaleString('en')} in ${blocks} ${blocks === 1 ? 'block' : 'blocks'}${ending}`],
      [dim('origin'), origin],
      [dim('sealer'), key],
      [dim('root'), root],
      ...(unsealed_bytes ? [[dim('unsealed'), `${unsealed_bytes} bytes, which no writer has acknowledged`]] : []),
    ],
  );
}
