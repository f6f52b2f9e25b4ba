import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '../../../src/net/scripted-model/scripted-model.ts';
import { runVacant, temporaryFolder } from '../../support/index.ts';

const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test.each([
  ['law_firm', []],
  ['law_firm', ['--sign', 'seals']],
  ['code_review', ['--set', 'changes=25']],
  ['multilingual_translation', []],
  ['self_replication', []],
  ['adversarial', []],
  ['market', ['--set', 'vacants=40', '--set', 'calls=400']],
])('%s %j has the same log over HTTP', async (name, flags) => {
  const demo = (...more) => runVacant(['demo', name, ...flags, ...more]);
  const [direct, carried] = await Promise.all([demo(), demo('--over', 'http')]);
  const { log } = direct.json();
  expect(log.root).toHaveLength(44);
  expect(carried.json()).toEqual(direct.json());
  const answers = linesOf(join(direct.cwd, log.path)).filter(({ type }) => type === 'call.answered');
  expect(carried.stderr).toContain(`${answers.length} calls went over HTTP`);
});

describe('on a real model', () => {
  const KEY = 'sk-dummy-3f9a';

  async function demo(script, args) {
    const model = await startScriptedModel(script);
    onTestFinished(() => model.close());
    const cwd = temporaryFolder();
    const env = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: KEY };
    return { model, ...(await runVacant(['demo', ...args, '--substrate', 'openai:tiny'], { cwd, env })) };
  }

  test.each([
    [({ body }) => body.messages[0].content, [], (factual) => factual > 0.7],
    [() => 'No idea.', ['--over', 'http'], (factual) => factual < 0.3],
  ])('scores come from the answers, and the log replays without the model', async (script, flags, fits) => {
    const { model, cwd, json } = await demo(script, ['law_firm', '--set', 'calls=8', ...flags]);
    const result = json();
    expect(model.requests).toHaveLength(16);
    expect(result.metrics.parent_factual).toSatisfy(fits);
    expect(result.log.path).toMatch(/law_firm-42-\w{12}-\w{8}\.jsonl$/);
    expect((await runVacant(['replay', result.log.path], { cwd })).json()).toEqual(result);

    const log = linesOf(join(cwd, result.log.path));
    const answers = log.filter(({ type }) => type === 'call.answered');
    expect(new Set(answers.map(({ substrate }) => substrate))).toEqual(new Set(['openai:tiny']));
    const texts = linesOf(join(cwd, result.log.path.replace('var', 'var/answers'))).slice(1);
    expect(texts.map(({ sha256 }) => sha256)).toEqual(answers.map(({ content_sha256 }) => content_sha256));
    expect(JSON.stringify([log, texts])).not.toContain(KEY);
  });

  test('what rests on hidden truth is not measured', async () => {
    const { json } = await demo(['line 1: passes'], ['code_review', '--set', 'changes=2']);
    expect(json().metrics).toMatchObject({ n_rounds: 2, best_factual: null, ranking_matches_quality: null });
  });

  test('drawn review scores are not given to it', async () => {
    const { json, cwd } = await demo(['A logbook keeps a record.'], ['self_replication']);
    expect(json().metrics).toMatchObject({ n_spawns: 4, reputation_distribution: null });
    expect(linesOf(join(cwd, json().log.path)).filter(({ type }) => type === 'review.given')).toEqual([]);
  });

  test.each([[[]], [['--over', 'http']]])('a failing model ends the run and keeps the answers %j', async (flags) => {
    const { code, stderr, cwd } = await demo(['One.', { status: 401, text: `Bad key ${KEY}` }], ['law_firm', ...flags]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Bad key [key]. Check OPENAI_API_KEY.')]);
    expect(readdirSync(join(cwd, 'var'))).toEqual(['answers']);
  });

  test('a scenario without tasks is refused', async () => {
    const { code, stderr, cwd } = await demo([], ['market']);
    expect([code, existsSync(join(cwd, 'var'))]).toEqual([2, false]);
    expect(stderr).toContain('These do: law_firm');
  });
});
