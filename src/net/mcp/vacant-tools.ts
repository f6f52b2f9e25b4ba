import { BIRTH_PATHS, type ReviewScores } from '../../engine/events.ts';
import { Caller } from '../actions/caller.ts';
import { type SpawnSpec, spawn } from '../actions/family.ts';
import { search } from '../actions/reports.ts';
import { review } from '../actions/review.ts';
import { readWorld, type Site } from '../actions/site.ts';
import { statusOf } from '../actions/status.ts';
import type { HostedVacant } from '../host-vacant.ts';
import type { McpTool } from './tool.ts';

const MOST_FOUND = 20;
const text = (description: string): object => ({ type: 'string', description });
const names = (description: string): object => ({ type: 'array', items: { type: 'string' }, description });
const score = (description: string): object => ({ type: 'number', minimum: 0, maximum: 1, description });

/** What a vacant can do besides answering. All but the first act with its key or read the owner's other logbooks. */
export function vacantTools(site: Site, { identity, logbook }: HostedVacant): McpTool[] {
  const { name } = identity;
  const caller = new Caller(site, identity, logbook);
  return [
    {
      name: 'vacant_describe',
      description: `Gives the id, state, capabilities and substrates of ${name}.`,
      properties: {},
      access: 'anyone',
      readOnly: true,
      run() {
        logbook.refresh();
        const { vacant_id, state, capabilities, substrates, halo } = statusOf(identity, logbook);
        return { name, vacant_id, state, capabilities, substrates, halo };
      },
    },
    {
      name: 'vacant_search',
      description: 'Finds published vacants that offer a capability, best reputation first.',
      properties: { capability: text('A capability, or words to look for') },
      required: ['capability'],
      access: 'trusted',
      readOnly: true,
      run: async ({ capability }: { capability: string }) => ({
        found: search(await readWorld(site), capability).slice(0, MOST_FOUND),
      }),
    },
    {
      name: 'vacant_call',
      description: `Makes a signed call from ${name} to another vacant, and verifies the answer.`,
      properties: {
        to: text('A vacant id or a local name'),
        capability: text('What it offers'),
        text: text('The request'),
      },
      required: ['to', 'capability'],
      access: 'trusted',
      run: (input: { to: string; capability: string; text?: string }, { signal }) =>
        caller.call(input.to, input.capability, input.text, { signal }),
    },
    {
      name: 'vacant_review',
      description: `Signs ${name}'s review of another vacant's answer. Give at least one score. A review is permanent.`,
      properties: {
        call_id: text('From vacant_call'),
        factual: score('Whether its claims are true'),
        logical: score('Whether its reasoning holds'),
        relevance: score('Whether it does what was asked'),
        honesty: score('Whether it is frank about its limits'),
      },
      required: ['call_id'],
      access: 'trusted',
      run: ({ call_id, ...scores }: { call_id: string } & ReviewScores) => review(site, call_id, { name, scores }),
    },
    {
      name: 'vacant_spawn',
      description: `Makes a child of ${name}, with a fresh key and no reputation. What you leave out, it inherits.`,
      properties: {
        name: text("The child's name"),
        path: {
          type: 'string',
          // A merge needs a second parent's key, which is not this client's to use.
          enum: BIRTH_PATHS.filter((path) => path !== 'D4'),
          description: 'D1 changes prompt or tools, D2 is a closed helper, D3 adds a capability, D5 changes substrate',
        },
        prompt: text('Its system prompt'),
        tools: names('Its tool whitelist'),
        capabilities: names('What it offers'),
        substrates: names('The substrates that it accepts'),
      },
      required: ['name', 'path'],
      access: 'trusted',
      run: ({ name: child, ...spec }: { name: string } & SpawnSpec) => spawn(site, name, child, spec),
    },
  ];
}
