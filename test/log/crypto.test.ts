import { Point } from '@noble/ed25519';
import { sha512 } from '@noble/hashes/sha2.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromBase64, toBase64 } from '../../src/log/base64.ts';
import { canonicalJson } from '../../src/log/canonical-json.ts';
import { portableCrypto } from '../../src/log/crypto.ts';
import { fromDidKey, isDidKey, toDidKey } from '../../src/log/did-key.ts';
import { sodiumCrypto } from '../../src/store/native-crypto.ts';

const sodium = sodiumCrypto();
const bytes = (length) => fc.uint8Array({ minLength: length, maxLength: length });
const verdicts = (...claim) => [portableCrypto.verify(...claim), sodium.verify(...claim)];

test('both signers give the same keys, hashes and signatures, and refuse a changed bit', () => {
  const agree = (seed, message, bit) => {
    const [portable, native] = [portableCrypto.signer(seed), sodium.signer(seed)];
    const signature = portable.sign(message);
    expect([native.id, native.sign(message)]).toEqual([portable.id, signature]);
    expect(sodium.sha256(seed, message)).toEqual(portableCrypto.sha256(seed, message));
    expect(verdicts(signature, message, native.publicKey)).toEqual([true, true]);
    const claim = Uint8Array.of(...signature, ...native.publicKey);
    claim[bit >> 3] ^= 1 << (bit & 7);
    expect(verdicts(claim.subarray(0, 64), message, claim.subarray(64))).toEqual([false, false]);
    expect(verdicts(signature.subarray(1), message, native.publicKey)).toEqual([false, false]);
  };
  fc.assert(fc.property(bytes(32), fc.uint8Array({ size: 'large' }), fc.nat(767), agree), { seed: 1, numRuns: 60 });
});

// Ed25519 libraries are known to differ on these, and a log must not verify on one machine and fail on another.
test('both verifiers agree on points with a small-order part, and on an unreduced scalar', () => {
  const { n: order } = Point.CURVE();
  const toNumber = (value) => BigInt(`0x${Buffer.from(value).reverse().toString('hex')}`);
  const toBytes = (value) => Buffer.from(value.toString(16).padStart(64, '0'), 'hex').reverse();
  const orderEight = Point.fromHex('26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05');
  const torsion = [Point.ZERO];
  while (torsion.length < 8) torsion.push(torsion.at(-1).add(orderEight));
  const times = (scalar) => (scalar === 0n ? Point.ZERO : Point.BASE.multiply(scalar));
  const seen = new Set();
  for (const [secret, nonce, excess] of [
    [5n, 7n, 0n],
    [0n, 7n, 0n],
    [5n, 0n, 0n],
    [5n, 7n, order],
  ]) {
    for (let variant = 0; variant < 64; variant++) {
      const key = times(secret)
        .add(torsion[variant & 7])
        .toBytes();
      const commitment = times(nonce)
        .add(torsion[variant >> 3])
        .toBytes();
      const message = Uint8Array.of(variant);
      const challenge = toNumber(sha512(Uint8Array.of(...commitment, ...key, ...message))) % order;
      const signature = Uint8Array.of(...commitment, ...toBytes(((nonce + challenge * secret) % order) + excess));
      const [portable, native] = verdicts(signature, message, key);
      expect(portable, `secret ${secret}, nonce ${nonce}, variant ${variant}`).toBe(native);
      seen.add(native);
    }
  }
  expect(seen.size).toBe(2);
});

test('base64 is the standard one, and each value has one spelling', () => {
  const roundTrip = (value) => {
    expect(toBase64(value)).toBe(Buffer.from(value).toString('base64'));
    expect(fromBase64(toBase64(value))).toEqual(value);
  };
  fc.assert(fc.property(fc.uint8Array(), roundTrip), { seed: 2 });
  const onlyOwnSpelling = (text) => {
    const decoded = Uint8Array.from(Buffer.from(text, 'base64'));
    expect(fromBase64(text)).toEqual(toBase64(decoded) === text ? decoded : undefined);
  };
  fc.assert(fc.property(fc.stringMatching(/^([AQEB/=é-]{4}){0,2}$/), onlyOwnSpelling), { seed: 2, numRuns: 3000 });
  for (const text of ['QQ', 'QR==', 'QUJ=', 'Q===', '====', 'QQ==QQ==', 'QU I', '-_-_', 'QUJé']) {
    expect(fromBase64(text), text).toBeUndefined();
  }
});

test('every 32 bytes have a did:key, and other key types are refused', () => {
  fc.assert(
    fc.property(bytes(32), (key) => void expect(fromDidKey(toDidKey(key))).toEqual(key)),
    { seed: 3 },
  );
  for (const digits of [`6Mk${'1'.repeat(44)}`, `6Mk${'z'.repeat(44)}`, `6LS${'h'.repeat(44)}`, '']) {
    expect(isDidKey(`did:key:z${digits}`)).toBe(false);
  }
});

test.each([Number.NaN, { a: Number.POSITIVE_INFINITY }, '\ud800', undefined])('%s has no canonical form', (value) => {
  expect(() => canonicalJson(value)).toThrow(/no canonical JSON form/);
});
