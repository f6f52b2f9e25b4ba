import type { Command, CommandOf, Intent } from '../engine/commands.ts';
import { digestOf, makeProfile } from '../engine/digest.ts';
import { type BirthPath, type Citation, type Profile, STYLE_FEATURE_COUNT, type VacantId } from '../engine/events.ts';
import { MINUTE_MS } from '../engine/time.ts';
import { utf8 } from '../log/bytes.ts';
import { portableCrypto, type Signer } from '../log/crypto.ts';
import { memoize } from '../log/memoize.ts';
import type { Action, History } from './history.ts';

type Changes<Type extends Command['type']> = Partial<Omit<CommandOf<Type>, 'type'>>;

const ROOT_PROFILE = makeProfile({ prompt: 'root', tools: ['read', 'write', 'search'], capabilities: ['work'] });

const signerFor = memoize(4096, (label) =>
  portableCrypto.signer(portableCrypto.sha256(utf8(`vacant-test-key-v1\n${label}`))),
);

/** Builds one vacant's commands. Each is valid where the rules allow it, and `changes` overrides any of its fields. */
export class Player {
  readonly label: string;
  /** Derived from the label, so anyone has this key. */
  readonly signer: Signer;
  readonly id: VacantId;

  constructor(label: string) {
    this.label = label;
    this.signer = signerFor(label);
    this.id = this.signer.id;
  }

  create(changes?: Changes<'create'>): Action {
    return this.#issue(() => ({ type: 'create', label: this.label, profile: ROOT_PROFILE }), changes);
  }

  spawn(child: Player, path: BirthPath, changes?: Changes<'spawn'>): Action {
    return this.#issue((history) => {
      const profile = childProfile(this.#profile(history), path, child.label);
      return { type: 'spawn', child: child.id, label: child.label, path, profile };
    }, changes);
  }

  graduate(child: Player, changes?: Changes<'graduate'>): Action {
    return this.#issue(() => ({ type: 'graduate', child: child.id, capability_text: child.label }), changes);
  }

  publish(changes?: Changes<'publish'>): Action {
    return this.#issue(() => ({ type: 'publish', capability_text: this.label }), changes);
  }

  unpublish(changes?: Changes<'unpublish'>): Action {
    return this.#issue(() => ({ type: 'unpublish' }), changes);
  }

  hibernate(changes?: Changes<'hibernate'>): Action {
    return this.#issue(() => ({ type: 'hibernate' }), changes);
  }

  revive(changes?: Changes<'revive'>): Action {
    return this.#issue(() => ({ type: 'revive' }), changes);
  }

  sink(changes?: Changes<'sink'>): Action {
    return this.#issue(() => ({ type: 'sink' }), changes);
  }

  heartbeat(changes?: Changes<'heartbeat'>): Action {
    return this.#issue(() => ({ type: 'heartbeat' }), changes);
  }

  call(callee: Player, changes?: Changes<'call'>): Action {
    return this.#issue((history) => {
      const capability = callee.#profile(history).capabilities[0] ?? 'work';
      const nonce = `call-${history.steps.length}`;
      return { type: 'call', to: callee.id, capability, nonce, expires_at: history.now + MINUTE_MS };
    }, changes);
  }

  /** Answers the caller's latest open request to this vacant. */
  answer(caller: Player, changes?: Changes<'answer'>): Action {
    return this.#issue((history) => {
      const open = history.machine.state.vacants.get(caller.id)?.openCalls.findLast(({ to }) => to === this.id);
      const substrate = this.#profile(history).substrates[0]!;
      return { type: 'answer', call: { by: caller.id, seq: open?.seq ?? 0 }, substrate, outcome: 'ok' };
    }, changes);
  }

  /** A call, and the callee's answer. */
  consult(callee: Player): Action {
    return [this.call(callee), callee.answer(this)];
  }

  /** This and the next two report on the subject's latest answer. */
  review(subject: Player, changes?: Changes<'review'>): Action {
    return this.#issue((history) => {
      const scores = { factual: 0.9, logical: 0.9, relevance: 0.9 };
      return { type: 'review', answer: subject.#latestAnswer(history), source: 'caller_review', scores };
    }, changes);
  }

  adopt(subject: Player, changes?: Changes<'adopt'>): Action {
    return this.#issue(
      (history) => ({ type: 'adopt', answer: subject.#latestAnswer(history), adopted: true }),
      changes,
    );
  }

  /** By default every vacant has a steady style of its own. */
  observeStyle(subject: Player, changes?: Changes<'observe_style'>): Action {
    return this.#issue((history) => {
      const features = Array.from(subject.signer.publicKey.subarray(0, STYLE_FEATURE_COUNT));
      return { type: 'observe_style', answer: subject.#latestAnswer(history), features };
    }, changes);
  }

  attest(subject: Player, changes?: Changes<'attest'>): Action {
    return this.#issue(() => ({ type: 'attest', subject: subject.id }), changes);
  }

  #issue(intent: (history: History) => Intent, changes: object = {}): Action {
    return (history) => ({ ...intent(history), by: this.id, at: history.now, ...changes });
  }

  #profile({ machine }: History): Profile {
    return machine.state.vacants.get(this.id)?.profile ?? ROOT_PROFILE;
  }

  /** Event 0 is a birth, so without an answer the citation is one that the rules refuse. */
  #latestAnswer({ machine }: History): Citation {
    return { by: this.id, seq: machine.state.vacants.get(this.id)?.answers.at(-1)?.seq ?? 0 };
  }
}

export function player(label: string): Player {
  return new Player(label);
}

/** Differs from the parent's in the way that the path asks for. */
function childProfile(parent: Profile, path: BirthPath, label: string): Profile {
  switch (path) {
    case 'D2':
      return { ...parent, tools: parent.tools.slice(1) };
    case 'D3':
      return { ...parent, capabilities: [`work-of-${label}`] };
    case 'D5':
      return { ...parent, substrates: [`model-of-${label}`] };
    default:
      return { ...parent, prompt_sha256: digestOf(label) };
  }
}
