import { posix } from 'node:path';
import { parseAst } from 'vitest/node';

/** A folder may import these, and whatever these may. `.` stands for the files directly in src. */
const MAY_IMPORT = {
  log: [],
  engine: ['log'],
  projections: ['engine'],
  scenarios: ['projections'],
  store: ['projections'],
  lab: ['scenarios', 'store'],
  net: ['store'],
  gate: ['net', 'lab'],
  dashboard: ['gate'],
  testing: ['scenarios'],
  '.': ['dashboard'],
  cli: ['.', 'testing'],
};

const PURE_FOLDERS = ['log', 'engine', 'projections', 'scenarios'];
const PURE_PACKAGES = /^(@noble|@stdlib|canonicalize|fastest-levenshtein|immer|multiformats|seedrandom)(\/|$)/;
const IMPURE_GLOBALS =
  /^(Date|Temporal|performance|Intl|navigator|process|console|crypto|fetch|WebSocket|Worker|require|globalThis|set(Timeout|Interval|Immediate))$/;
const LOCALE_METHODS = /^(toLocale|localeCompare$)/;
/** The members of Math that give the same bits on every engine. */
const EXACT_MATH = /^(abs|ceil|clz32|floor|fround|imul|max|min|round|sign|sqrt|trunc|[A-Z][A-Z0-9_]*)$/;
const CLI_ONLY = /^(process\.(env|stdout|exit|exitCode)|console\.(log|info|debug|table|dir))$/;

/** Each breach of the import table and the bans in one file. `path` is relative to src. */
export function architectureFaults(path: string, source: string): string[] {
  const folder = folderOf(path);
  if (!(folder in MAY_IMPORT)) return [`${path}: ${folder} is not in the import table`];
  const faults: string[] = [];
  walk(parseAst(source, { lang: path.endsWith('.tsx') ? 'tsx' : 'ts' }), undefined, [], (node, parent, locals) => {
    const fault =
      importFault(path, node) ||
      (PURE_FOLDERS.includes(folder) && purityFault(node, parent, locals)) ||
      (folder !== 'cli' && cliFault(node, parent));
    if (fault) faults.push(`${path}:${source.slice(0, node.start).split('\n').length}: ${fault}`);
  });
  return faults;
}

function walk(node, parent, outerLocals, visit) {
  const children = Object.values(node)
    .flat()
    .filter((child) => child?.type);
  const declarations = children.map((child) => child.declaration ?? child).flatMap((child) => child.declarations ?? []);
  const patterns = [node.params ?? [], declarations.map(({ id }) => id)].flat();
  const locals = [...outerLocals, ...patterns.flatMap(boundNames)];
  visit(node, parent, locals);
  for (const child of children) walk(child, node, locals, visit);
}

function boundNames(pattern) {
  if (pattern?.type === 'Identifier') return [pattern.name];
  const parts = pattern?.properties ?? pattern?.elements ?? [pattern?.left ?? pattern?.value ?? pattern?.argument];
  return parts.filter((part) => part?.type).flatMap(boundNames);
}

function folderOf(path) {
  return path.includes('/') ? path.split('/')[0] : '.';
}

function reaches(from, to) {
  return from === to || MAY_IMPORT[from].some((next) => reaches(next, to));
}

function importFault(path, node) {
  const specifier = node.source?.value;
  if (typeof specifier !== 'string') return undefined;
  const from = folderOf(path);
  if (specifier.startsWith('.')) {
    const to = folderOf(posix.join(posix.dirname(path), specifier));
    return !reaches(from, to) && `${from} may not import ${to}`;
  }
  if (PURE_FOLDERS.includes(from) && !PURE_PACKAGES.test(specifier)) return `${specifier} is not known to be pure`;
  // Named imports would hide what is used from the checks below.
  return from !== 'cli' && /^((node:)?process|vacant-network(\/.*)?)$/.test(specifier) && `may not import ${specifier}`;
}

function memberName(node) {
  return node.type === 'MemberExpression' ? (node.computed ? node.property.value : node.property.name) : undefined;
}

function isVariable(node, parent) {
  if (node.type !== 'Identifier') return false;
  return parent.computed || (parent.property !== node && parent.key !== node);
}

function purityFault(node, parent, locals) {
  if (node.operator === '**' || node.operator === '**=') return '** differs between Node versions';
  if (LOCALE_METHODS.test(memberName(node) ?? '')) return `${memberName(node)} depends on the locale`;
  if (!isVariable(node, parent) || locals.includes(node.name)) return undefined;
  if (IMPURE_GLOBALS.test(node.name)) return `${node.name} is not pure`;
  const member = memberName(parent) ?? '*';
  return node.name === 'Math' && !EXACT_MATH.test(member) && `Math.${member} is not reproducible`;
}

function cliFault(node, parent) {
  const uses =
    parent?.init === node && parent.id?.type === 'ObjectPattern'
      ? parent.id.properties.map((property) => property.key?.name)
      : [parent?.object === node && memberName(parent)];
  const use = uses.map((member) => `${node.name ?? memberName(node)}.${member}`).find((name) => CLI_ONLY.test(name));
  return use && `only cli may use ${use}`;
}
