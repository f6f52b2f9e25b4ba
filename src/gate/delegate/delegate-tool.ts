import type { McpTool } from '../../net/mcp/tool.ts';
import type { Environment } from '../../net/proxy/providers.ts';
import type { Files } from './task-folder.ts';

interface Input {
  task: string;
  check: string;
  files?: Files;
  answer_file?: string;
  attempts?: number;
  to?: string;
  capability?: string;
}

const text = (description: string): object => ({ type: 'string', description });

/** It takes no path of the server's, so a client's check can read only the files that the client sent. */
export function delegateTool(home: string, env: Environment): McpTool<Input> {
  return {
    name: 'delegate',
    description:
      'Hands a task to the vacant with the best record, runs your check on its answer in an offline sandbox, and ' +
      'retries. Returns a signed receipt, and the answer only if the check passed.',
    properties: {
      task: text('All that the vacant needs to know. It sees neither the check nor the files'),
      check: text('A shell command that exits 0 if the answer file is right'),
      files: { type: 'object', additionalProperties: { type: 'string' }, description: 'Text by path, for the check' },
      answer_file: text('Where the check finds the answer. Default: answer.txt'),
      attempts: { type: 'integer', minimum: 1, maximum: 10, description: 'Default: 3' },
      to: text('The name of a local vacant. Default: chosen by reputation'),
      capability: text('Chooses among the vacants that offer this'),
    },
    required: ['task', 'check'],
    access: 'trusted',
    async run({ task, check, files, answer_file, attempts, to, capability }, { signal }) {
      const { delegate } = await import('./delegate.ts');
      const options = { home, env, files, answerFile: answer_file, attempts, to, capability, signal };
      const done = await delegate(task, check, options);
      const { verdict, reason, message, answer, agent, model, level, receipt, run_id, tokens } = done;
      return {
        verdict,
        reason,
        message,
        answer,
        agent,
        model,
        attempts: done.attempts,
        level,
        receipt,
        run_id,
        tokens,
      };
    },
  };
}
