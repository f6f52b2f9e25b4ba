import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './bundle.js';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** The licence texts of every package that has code in the bundle. Packages with the same text share an entry. */
export function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(PACKAGE_FOLDER) ?? []));
  const packagesByText = new Map();
  for (const folder of [...folders].sort().map((path) => join(root, path))) {
    const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const text = licenceText(folder);
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), `${name} ${version}`]);
  }
  return [...packagesByText].map(([text, names]) => `${names.join('\n')}\n\n${text}\n`).join(`\n${'='.repeat(80)}\n\n`);
}

function licenceText(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  const names = readdirSync(folder).sort();
  const files = names.filter((name) => /^(licen[cs]e|notice|copying)/i.test(name));
  if (files.length > 0) return files.map(read).join('\n\n');
  // seedrandom, for one, keeps its licence at the end of its README.
  const readme = names.find((name) => /^readme/i.test(name));
  const section = readme && read(readme).match(/^#*\s*licen[cs]e\b[\s\S]*/im);
  if (!section) throw new Error(`${folder} has no licence text to ship; make it a dependency instead of bundling it.`);
  return section[0];
}
