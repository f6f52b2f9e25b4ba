import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeNumber } from '../../src/engine/format/write-values.ts';
import { canonicalJson } from '../../src/log/canonical-json.ts';
import { portableCrypto } from '../../src/log/crypto.ts';
import { fromDidKey } from '../../src/log/did-key.ts';
import { verifyConsistency, verifyInclusion } from '../../src/log/merkle-proof.ts';
import { appendLeaf, EMPTY_TREE, leafHash, treeRoot } from '../../src/log/merkle-tree.ts';
import { formatNote, openNote } from '../../src/log/signed-note.ts';
import { sodiumCrypto } from '../../src/store/native-crypto.ts';
import { sharedFile } from '../support/index.ts';

const text = (path) => readFileSync(sharedFile(`vectors/${path}`), 'utf8');
const json = (path) => JSON.parse(text(path));
const hex = (digits) => Uint8Array.from(Buffer.from(digits, 'hex'));
const base64 = (digits) => Uint8Array.from(Buffer.from(digits, 'base64'));

test.each(['arrays', 'french', 'structures', 'unicode', 'values', 'weird'])('RFC 8785: %s', (name) => {
  expect(canonicalJson(json(`jcs/input/${name}.json`))).toBe(text(`jcs/output/${name}.json`));
});

test('RFC 8785 numbers, by both encoders', () => {
  for (const { ieee754Hex, expected } of json('jcs/numbers.json')) {
    const value = Buffer.from(ieee754Hex, 'hex').readDoubleBE();
    const bytes = Buffer.alloc(40);
    const end = writeNumber(new DataView(bytes.buffer), value, 0);
    expect([canonicalJson(value), bytes.toString('latin1', 0, end)]).toEqual([expected, expected]);
  }
});

describe.each([
  ['portable', portableCrypto],
  ['libsodium', sodiumCrypto()],
])('%s', (_, crypto) => {
  test('Ed25519', () => {
    for (const { priv, pub, msg, sig } of json('ed25519/rfc8032.json')) {
      const signer = crypto.signer(hex(priv));
      expect([signer.publicKey, signer.sign(hex(msg))]).toEqual([hex(pub), hex(sig)]);
      expect(crypto.verify(hex(sig), hex(msg), hex(pub))).toBe(true);
      expect(crypto.verify(hex(sig), hex(`${msg}00`), hex(pub))).toBe(false);
    }
  });

  test('did:key', () => {
    for (const [id, { seed }] of Object.entries(json('did-key/ed25519-x25519.json'))) {
      expect(crypto.signer(hex(seed))).toMatchObject({ id, publicKey: fromDidKey(id) });
    }
  });

  test('RFC 6962 roots', () => {
    const { leafInputsHex, rootHexByTreeSize } = json('rfc6962/roots.json');
    const trees = [EMPTY_TREE];
    for (const leaf of leafInputsHex) trees.push(appendLeaf(crypto, trees.at(-1), leafHash(crypto, hex(leaf))));
    expect(trees.map((tree) => treeRoot(crypto, tree))).toEqual(rootHexByTreeSize.map(hex));
  });

  test('RFC 6962 proofs', () => {
    const head = (size, root) => ({ size, root: base64(root) });
    const hashes = (proof) => (proof ?? []).map(base64);
    for (const { leafIdx, treeSize, root, leafHash, proof } of json('rfc6962/inclusion.json')) {
      expect(verifyInclusion(crypto, base64(leafHash), leafIdx, head(treeSize, root), hashes(proof))).toBe(true);
    }
    for (const { size1, size2, root1, root2, proof } of json('rfc6962/consistency.json')) {
      expect(verifyConsistency(crypto, head(size1, root1), head(size2, root2), hashes(proof))).toBe(true);
    }
  });

  test('a signed note', () => {
    const { vkey, note } = json('signed-note/example.json');
    const [, name, encoded] = vkey.match(/^([^+]+)\+[^+]+\+(.+)$/);
    const key = { name, publicKey: base64(encoded).subarray(1) };
    const opened = openNote(crypto, key, note);
    expect(opened).toBe('This is an example message.\n');
    expect(formatNote(crypto, key, opened, base64(note.split(' ').at(-1)).subarray(4))).toBe(note);
    expect(openNote(crypto, key, note.replace('example message', 'altered message'))).toBeUndefined();
  });
});
