/** The library's own `modify` reformats neighbouring lines and drops comments, so only its offsets are used. */
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type Edit, type Format, lineEndOf, splice } from './edit.ts';

const endOf = ({ offset, length }: Node): number => offset + length;

function parse(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  const [fault] = errors;
  if (fault)
    throw new Error(`${printParseErrorCode(fault.error)} on line ${text.slice(0, fault.offset).split('\n').length}`);
  if (root?.type !== 'object') throw new Error('it is no JSON object');
  return root;
}

function find(text: string, { path, value, append }: Edit): Node | undefined {
  const node = text.trim() === '' ? undefined : findNodeAtLocation(parse(text), path);
  const candidates = append ? node?.children : node && [node];
  return candidates?.find((candidate) => JSON.stringify(getNodeValue(candidate)) === JSON.stringify(value));
}

function insert(text: string, parent: Node, depth: number, label: string, value: unknown): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const line = (level: number): string => lineEndOf(text) + unit.repeat(level);
  const member = line(depth + 1) + label + JSON.stringify(value, null, unit).replaceAll('\n', line(depth + 1));
  const last = parent.children!.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${member}`);
  return splice(text, parent.offset + 1, parent.offset + 1, parent.length === 2 ? member + line(depth) : member);
}

function remove(text: string, value: Node): string {
  const member = value.parent!.type === 'property' ? value.parent! : value;
  const siblings = member.parent!.children!;
  const before = siblings[siblings.indexOf(member) - 1];
  const [from, to] = before ? [endOf(before), member.offset] : [endOf(member), endOf(member.parent!)];
  const gap = text.slice(from, to).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => ' '.repeat(comment.length));
  const comma = /^\s*,/.test(gap) ? from + gap.indexOf(',') : undefined;
  const lead = text.slice(0, member.offset).trimEnd();
  // The line break after a comment must stay.
  const start = /\/\/.*$/.test(lead.slice(before ? from : member.parent!.offset)) ? member.offset : lead.length;
  if (comma === undefined) return splice(text, start, endOf(member));
  if (before) return splice(splice(text, start, endOf(member)), comma, comma + 1);
  return splice(splice(text, comma, comma + 1), start, endOf(member));
}

export const jsonc: Format = {
  holds: (text, edit) => find(text, edit) !== undefined,

  apply(given, edit) {
    const text = given.trim() === '' ? `${given}{}\n` : given;
    const { path, value, append } = edit;
    let node = parse(text);
    for (const [depth, name] of path.entries()) {
      if (node.type !== 'object') throw new Error(`"${path.slice(0, depth).join('.')}" is no object`);
      const child = findNodeAtLocation(node, [name]);
      if (child === undefined) {
        const nested = path
          .slice(depth + 1)
          .reduceRight((inner, key) => ({ [key]: inner }), (append ? [value] : value) as object);
        return { text: insert(text, node, depth, `${JSON.stringify(name)}: `, nested), made: { ...edit, depth } };
      }
      node = child;
    }
    const made = { ...edit, depth: path.length };
    if (!append) {
      const previous = text.slice(node.offset, endOf(node));
      return { text: splice(text, node.offset, endOf(node), JSON.stringify(value)), made: { ...made, previous } };
    }
    if (node.type !== 'array') throw new Error(`"${path.join('.')}" is no list`);
    return { text: insert(text, node, path.length, '', value), made };
  },

  revert(given, made) {
    const { path, previous, depth = path.length } = made;
    const node = find(given, made)!;
    if (previous !== undefined) return splice(given, node.offset, endOf(node), previous);
    let text = remove(given, node);
    for (let length = path.length; length > depth; length--) {
      const holder = findNodeAtLocation(parse(text), path.slice(0, length));
      if (holder && /^.\s*.$/.test(text.slice(holder.offset, endOf(holder)))) text = remove(text, holder);
    }
    return text;
  },
};
