import { digestOf } from '../../engine/digest.ts';

/** Model APIs take no longer tool name, and none with other characters than these. */
const MAX_TOOL_NAME_LENGTH = 64;
const UNFIT_FOR_A_TOOL = /[^A-Za-z0-9_-]+/g;

/** A tool name for each capability. Where two would be the same, or too long, a digest tells them apart. */
export function toolNames(capabilities: readonly string[], taken: readonly string[]): Map<string, string> {
  const plain = capabilities.map((capability) => capability.replace(UNFIT_FOR_A_TOOL, '_'));
  const uses = new Map<string, number>();
  for (const name of [...plain, ...taken]) uses.set(name, (uses.get(name) ?? 0) + 1);
  return new Map(
    capabilities.map((capability, index) => {
      const name = plain[index]!;
      if (uses.get(name) === 1 && name.length <= MAX_TOOL_NAME_LENGTH) return [capability, name];
      return [capability, `${name.slice(0, MAX_TOOL_NAME_LENGTH - 9)}_${digestOf(capability).slice(0, 8)}`];
    }),
  );
}
