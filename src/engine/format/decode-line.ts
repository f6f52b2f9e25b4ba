import { equalBytes } from '../../log/bytes.ts';
import { RULES_VERSION } from '../rule-params.ts';
import { MAX_LINE_BYTES } from './limits.ts';
import { encodeBriefly } from './line-encoder.ts';
import { lineTooLong, ShapeError } from './shape-error.ts';
import { FORMAT, headerProblem, LINE, type Line } from './shapes.ts';

/** What is wrong, as a stable code and a phrase. */
export interface Fault {
  code: string;
  message: string;
}

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Reads one line, given without its newline. It is sound exactly when encoding what it says gives its bytes back. */
export function decodeLine(bytes: Uint8Array): Line | Fault {
  try {
    const line = parse(bytes);
    if (!equalBytes(encodeBriefly(LINE, line).subarray(0, -1), bytes)) throw notCanonical(bytes);
    const problem = line.type === 'log.opened' ? headerProblem(line) : undefined;
    return problem === undefined ? line : { code: 'missing_field', message: problem };
  } catch (error) {
    if (error instanceof ShapeError) return { code: error.code, message: error.message };
    throw error;
  }
}

export function isFault(decoded: Line | Fault): decoded is Fault {
  return !('type' in decoded);
}

function parse(bytes: Uint8Array): Line {
  if (bytes.length >= MAX_LINE_BYTES) throw lineTooLong();
  const line = parseJson(decodeUtf8(bytes)) as { type?: unknown; format?: unknown; rules_version?: unknown } | null;
  // Before the shape, since a newer header may have fields that this version does not know.
  if (line?.type === 'log.opened' && typeof line.format === 'number' && line.format > FORMAT) {
    const advice = `and this version reads format ${FORMAT}: upgrade vacant-network`;
    throw new ShapeError('newer_format', `opens a log of format ${line.format}, ${advice}`);
  }
  if (line?.type === 'log.opened' && typeof line.rules_version === 'number' && line.rules_version > RULES_VERSION) {
    const advice = `and this version knows ${RULES_VERSION}: upgrade vacant-network`;
    throw new ShapeError('newer_format', `opens a log of rules_version ${line.rules_version}, ${advice}`);
  }
  return line as Line;
}

function decodeUtf8(bytes: Uint8Array): string {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    throw new ShapeError('not_utf8', 'is not valid UTF-8');
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (!text.startsWith('\ufeff')) throw new ShapeError('not_json', 'is not JSON');
    throw new ShapeError('not_json', 'starts with a byte order mark, which an editor may have added');
  }
}

function notCanonical(bytes: Uint8Array): ShapeError {
  const complaint =
    bytes.at(-1) === 0x0d
      ? 'ends in CR LF: an editor or a git checkout may have converted the line endings'
      : 'is not in canonical form (RFC 8785)';
  return new ShapeError('not_canonical', complaint);
}
