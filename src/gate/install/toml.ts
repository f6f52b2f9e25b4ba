import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { type Edit, type Format, lineEndOf, splice } from './edit.ts';

const parse = (text: string): AST.TOMLProgram => parseTOML(text.replace(/^\uFEFF/, ' '));

/** A path of one name is a key at the top. A longer one is a table of plain values. */
function find(text: string, { path }: Edit): AST.TOMLKeyValue | AST.TOMLTable | undefined {
  return parse(text).body[0].body.find(({ key }) => isDeepStrictEqual(getStaticTOMLValue(key), path));
}

export const toml: Format = {
  holds(text, edit) {
    const node = find(text, edit);
    if (node?.type !== 'TOMLTable') return node !== undefined && getStaticTOMLValue(node.value) === edit.value;
    const entries = node.body.map(({ key, value }) => [getStaticTOMLValue(key).join('.'), getStaticTOMLValue(value)]);
    return isDeepStrictEqual(Object.fromEntries(entries), edit.value);
  },

  apply(text, edit) {
    const { path, value } = edit;
    const [node, end] = [find(text, edit), lineEndOf(text)];
    if (path.length > 1) {
      if (node) throw new Error(`it has a [${path.join('.')}] of its own`);
      const table = `\n[${path.join('.')}]\n${stringify(value).trimEnd()}\n`.replaceAll('\n', end);
      parse(text + table);
      return { text: text + table, made: edit };
    }
    if (node?.type === 'TOMLKeyValue') {
      const previous = text.slice(...node.value.range);
      return { text: splice(text, ...node.value.range, JSON.stringify(value)), made: { ...edit, previous } };
    }
    const top = Number(text.startsWith('\uFEFF'));
    return { text: splice(text, top, top, `${path[0]} = ${JSON.stringify(value)}${end}`), made: edit };
  },

  revert(text, made) {
    const node = find(text, made)!;
    if (node.type === 'TOMLKeyValue' && made.previous) return splice(text, ...node.value.range, made.previous);
    const [start, end] = node.range;
    const blank = node.type === 'TOMLTable' ? /(?<=\n|^)\r?\n$/.exec(text.slice(0, start))?.[0].length : 0;
    return splice(text, start - (blank ?? 0), end + /^(?:\r?\n)?/.exec(text.slice(end))![0].length);
  },
};
