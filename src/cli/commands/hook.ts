import { text } from 'node:stream/consumers';
import { codingAgentNamed } from '../../gate/agents/coding-agents.ts';
import { endTurn, startTurn } from '../../gate/install/observe-turn.ts';
import { VacantError } from '../../log/vacant-error.ts';
import { parseShallow } from '../../net/proxy/parse-shallow.ts';
import { homePath } from '../../store/home.ts';
import { argument, defineCommand } from '../command.ts';

export default defineCommand({
  details: 'The hooks of `vacant install` call this, with their event on stdin.',
  params: { name: argument.text('agent', 'Whose hook it is'), phase: argument.text('phase', 'start or end') },
  async run({ name, phase }) {
    const agent = codingAgentNamed(name).name;
    const event = Object(parseShallow(await text(process.stdin)));
    if (typeof event.session_id !== 'string' || (phase !== 'start' && phase !== 'end')) {
      throw new VacantError('bad_usage', 'Give start or end, and JSON with a session_id on stdin.', 'usage');
    }
    await (phase === 'start' ? startTurn : endTurn)({ home: homePath(process.env), env: process.env, agent, event });
  },
});
