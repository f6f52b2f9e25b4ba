import zlib from 'node:zlib';

type Decoder = (body: Uint8Array, options: { maxOutputLength: number }) => Buffer;

const DECODERS = new Map<string, Decoder | undefined>([
  ['gzip', zlib.gunzipSync],
  ['deflate', zlib.inflateSync],
  ['br', zlib.brotliDecompressSync],
  // From Node 22.15.
  ['zstd', (zlib as { zstdDecompressSync?: Decoder }).zstdDecompressSync],
]);

export const isEncoded = (encoding: string | null | undefined): boolean => !!encoding && encoding !== 'identity';

/** A body without its Content-Encoding; undefined when that is unknown, damaged or gives more than `max_bytes`. */
export function decodeBody(body: Buffer, encoding: string | null | undefined, max_bytes: number): Buffer | undefined {
  if (!isEncoded(encoding)) return body;
  try {
    return DECODERS.get(encoding!.toLowerCase())?.(body, { maxOutputLength: max_bytes });
  } catch {
    return undefined;
  }
}
