/** Appends heartbeats to a live log, and prints the seq of each once it is acknowledged. */
import { writeSync } from 'node:fs';
import { openBeating } from './beating.ts';

const [path, count] = process.argv.slice(2);
const { log, beat } = openBeating(path);
try {
  for (let made = 0; made < Number(count); made++) writeSync(1, `${await beat()}\n`);
} catch (error) {
  writeSync(2, `${error.code}: ${error.message}\n`);
  process.exitCode = 1;
}
await log.close();
