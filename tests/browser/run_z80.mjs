// node run_z80.mjs SCRIPT: gives the page's Z80 the cases on standard input, and prints what each changes.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { explore } = await import(pathToFileURL(process.argv[2]).href);
const { memory, cases } = JSON.parse(readFileSync(0, "utf8"));
const first = Buffer.from(memory, "hex");
const asPython = (data) => ({ getBuffer: () => ({ data, release() {} }) });

const results = cases.map(({ pokes, registers, until }) => {
  const before = Buffer.from(first);
  pokes.forEach(([address, value]) => (before[address] = value));
  const [after, file] = [Buffer.from(before), BigInt64Array.from(registers, BigInt)];
  const [, outputs] = explore(asPython(after), asPython(file), (port) => (port * 7 + (port >> 8)) & 255, until);
  const changes = [];
  for (let page = 0; page < after.length; page += 4096) {
    if (after.compare(before, page, page + 4096, page, page + 4096)) {
      after.subarray(page, page + 4096).forEach((value, at) => {
        if (value !== before[page + at]) {
          changes.push([page + at, value]);
        }
      });
    }
  }
  return { registers: Array.from(file, Number), changes, outputs };
});
console.log(JSON.stringify(results));
