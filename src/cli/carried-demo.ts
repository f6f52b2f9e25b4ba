import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { VacantId } from '../engine/events.ts';
import type { Carriage } from '../engine/simulator/carry-calls.ts';
import type { Vacant } from '../engine/state.ts';
import { type DemoOptions, runDemo } from '../lab/run-demo.ts';
import { VacantError } from '../log/vacant-error.ts';
import { CastNetwork } from '../net/demo/cast-network.ts';
import { modelThinker, type Transcript } from '../net/demo/model-thinker.ts';
import { CLIENT_INHERITED } from '../net/substrates/client-inherited.ts';
import { isMock, MOCK } from '../net/substrates/mock.ts';
import { openSubstrate } from '../net/substrates/open-substrate.ts';
import { originOf, type Plan } from '../scenarios/plan.ts';
import { planOnModel } from '../scenarios/real-model.ts';
import type { RunResult } from '../scenarios/result.ts';
import { derivedSigner } from '../scenarios/simulate.ts';
import { makeFolder } from '../store/make-folder.ts';
import { fastestCrypto } from '../store/native-crypto.ts';
import type { Context } from './command.ts';

/** Plays a run whose calls go over HTTP, to a real model, or both. */
export async function runCarriedDemo(
  scripted: Plan,
  options: DemoOptions,
  { over, substrate = MOCK }: { over?: 'http'; substrate?: string },
  context: Context,
): Promise<RunResult> {
  const onModel = !isMock(substrate);
  const plan = onModel ? planOnModel(scripted, substrate, randomBytes(4).toString('hex')) : scripted;
  const { directory } = options;
  const answers =
    onModel && directory !== undefined ? join(directory, 'answers', `${originOf(plan)}.jsonl`) : undefined;
  const carriage: Carriage = {};
  if (onModel) {
    if (substrate === CLIENT_INHERITED) {
      throw new VacantError(
        'no_model',
        'A demo has no client to borrow from. Use openai:MODEL or anthropic:MODEL.',
        'usage',
      );
    }
    const model = await openSubstrate(substrate, process.env);
    carriage.think = modelThinker(model, context.stopSignal(), answers === undefined ? () => {} : appender(answers));
  }

  const vacants = new Map<VacantId, Vacant>();
  const network = new CastNetwork({
    signerOf: ({ label }) => derivedSigner(fastestCrypto(), plan, `vacant\n${label}`),
    vacantOf: ({ id }) => vacants.get(id)!,
  });
  context.defer(() => network.close());
  if (over === 'http') carriage.deliver = network.deliver.bind(network);

  const result = await runDemo(plan, {
    ...options,
    carriage,
    onEvent(event, author) {
      if (event.type === 'vacant.born') vacants.set(author.id, author);
      options.onEvent?.(event, author);
    },
  });
  if (over === 'http') context.note(`${network.calls} calls went over HTTP, and were verified at both ends.`);
  if (answers !== undefined) context.note(`The model's answers are in ${answers}`);
  return result;
}

/** Line by line, so that answers that were paid for outlast a run that fails. */
function appender(path: string): (transcript: Transcript) => void {
  let header = '{"format":1,"type":"answers.opened"}\n';
  return (transcript) => {
    makeFolder(dirname(path));
    appendFileSync(path, `${header}${JSON.stringify(transcript)}\n`);
    header = '';
  };
}
