import type { ProfileSpec } from '../../engine/digest.ts';
import { VacantError } from '../../log/vacant-error.ts';
import type { HaloSpec } from '../../net/actions/lifecycle.ts';
import { MIB, readLimited } from '../../store/read-limited.ts';
import { flag, type Values } from '../command.ts';

const names = { repeated: true, placeholder: 'NAME' } as const;

export const profileParams = {
  capabilities: flag.text('capability', 'What it can be asked for. Repeat it, or separate names with commas', names),
  tools: flag.text('tool', 'A tool that it may use. Repeat it, or separate names with commas', names),
  prompt: flag.text('prompt', 'Its system prompt. The log holds only a digest', { placeholder: 'TEXT' }),
  promptFile: flag.text('prompt-file', 'The same, from a UTF-8 file', { placeholder: 'FILE' }),
  substrate: flag.text('substrate', 'What it is served on: mock, openai:MODEL or anthropic:MODEL', {
    placeholder: 'SPEC',
  }),
  accept: flag.text('accept', 'Another substrate that it may run on. `openai` covers every openai:MODEL', names),
};

export const haloParams = {
  text: flag.text('capability-text', 'What it does, in words, for its halo', { placeholder: 'TEXT' }),
  endpoint: flag.text('endpoint', 'Where it takes calls, for its halo', { placeholder: 'URL' }),
};

const SUBSTRATE = /^(?:mock|client-inherited|(?:mock|openai|anthropic):.+)$/;

/** What was not given is left out. */
export function profileOf(values: Values<typeof profileParams>): ProfileSpec {
  const { substrate, accept } = values;
  // A profile is for life, so a slip of the keyboard must not get into it.
  if (substrate !== undefined && !SUBSTRATE.test(substrate)) {
    const message = `--substrate takes mock, client-inherited, openai:MODEL or anthropic:MODEL, not "${substrate}".`;
    throw new VacantError('unknown_substrate', message, 'usage');
  }
  const capabilities = listOf(values.capabilities);
  if (capabilities?.length === 0) throw new VacantError('bad_name', '--capability needs a name.', 'usage');
  const hasSubstrates = substrate !== undefined || accept.length > 0;
  return {
    prompt: promptOf(values),
    capabilities,
    tools: listOf(values.tools),
    substrates: hasSubstrates ? listOf([substrate ?? 'mock', ...accept, 'client-inherited']) : undefined,
  };
}

export function haloOf({ text, endpoint }: Values<typeof haloParams>): HaloSpec {
  return { capability_text: text, endpoint };
}

function listOf(given: readonly string[]): string[] | undefined {
  if (given.length === 0) return undefined;
  return [...new Set(given.flatMap((list) => list.split(',').map((name) => name.trim())))].filter(Boolean);
}

const MAX_PROMPT_BYTES = 4 * MIB;

function promptOf({ prompt, promptFile }: Values<typeof profileParams>): string | undefined {
  if (promptFile === undefined) return prompt;
  if (prompt !== undefined) throw new VacantError('two_prompts', 'Give --prompt or --prompt-file, not both.', 'usage');
  const saved = utf8Text(readLimited(promptFile, MAX_PROMPT_BYTES), promptFile);
  // Lineage compares prompts by digest, so an editor's line endings must not make one look changed.
  const text = saved.replace(/\r\n?/g, '\n').trimEnd();
  if (text === '') throw new VacantError('empty_prompt', `${promptFile} is empty.`, 'usage');
  return text;
}

export function utf8Text(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new VacantError('not_utf8', `${source} is not UTF-8 text. Save it as UTF-8.`, 'usage');
  }
}
