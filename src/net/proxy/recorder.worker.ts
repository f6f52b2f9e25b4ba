import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { PROTOCOLS } from '../protocols/protocols.ts';
import { StoredBody } from './body-store.ts';
import { inspectRequest, LimitedCopy, ResponseInspector } from './inspect.ts';
import { parseShallow } from './parse-shallow.ts';
import type { Batch, Findings, Report, Step } from './recorder.ts';

interface Open {
  opening: Extract<Step, { step: 'open' }>;
  request: StoredBody;
  response: StoredBody;
  requestCopy: LimitedCopy;
  inspector?: ResponseInspector;
}

// Recording gives way to relaying when cores are short. Only Linux keeps a priority for each thread.
if (process.platform === 'linux') setPriority(Math.min(getPriority() + 10, constants.priority.PRIORITY_LOW));

const folder: string = workerData;
const exchanges = new Map<number, Open>();

parentPort!.on('message', ({ steps, bytes }: Batch) => {
  const report: Report = [];
  let offset = 0;
  for (const step of steps) {
    if (step.step === 'open') {
      const [request, response] = [new StoredBody(folder, `${step.id}a`), new StoredBody(folder, `${step.id}b`)];
      exchanges.set(step.id, { opening: step, request, response, requestCopy: new LimitedCopy() });
      continue;
    }
    const open = exchanges.get(step.id)!;
    if (step.step === 'head') {
      open.inspector = new ResponseInspector(PROTOCOLS[open.opening.protocol], step.type, step.encoding);
    } else if (step.step === 'close') {
      exchanges.delete(step.id);
      report.push([step.id, findings(open)]);
    } else {
      const chunk = Buffer.from(bytes.buffer, offset, step.length);
      offset += step.length;
      open[step.step].write(chunk);
      (step.step === 'request' ? open.requestCopy : open.inspector)?.add(chunk);
    }
  }
  parentPort!.postMessage(report);
});

function findings({ opening, request, response, requestCopy, inspector }: Open): Findings {
  const asked = inspectRequest(PROTOCOLS[opening.protocol], requestCopy.text(opening.encoding));
  const answered = inspector?.finish();
  const calls = answered && [...answered.calls.values()];
  return {
    finished: answered?.finished ?? false,
    request_digest: request.finish(),
    response_digest: response.finish(),
    request_bytes: request.bytes,
    response_bytes: response.bytes,
    model: opening.model ?? asked?.model ?? answered?.model ?? null,
    input_tokens: answered?.input_tokens ?? null,
    output_tokens: answered?.output_tokens ?? null,
    issued: calls?.map((call) => ({ ...call, arguments: parseArguments(call.arguments) })) ?? null,
    answers: asked?.results.map(({ id, name }) => ({ id, name })) ?? null,
    turns: asked?.turns ?? null,
  };
}

function parseArguments(text: string): unknown {
  return parseShallow(text || '{}') ?? text;
}
