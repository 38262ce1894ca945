// The core that zxbasic/runtime/usr/page_core.py calls: npm's z80-emulator, with the 48K's timing added.
// The worker joins this to that package's scripts, as one module.

import { Flag, RegisterSet } from "z80-base";
import { Z80 } from "z80-emulator";

/** @import { PyBuffer } from "pyodide/ffi" */
/** @import { Hal } from "z80-emulator" */

const FRAME = 69888;
const INTERRUPT_LENGTH = 32;
const RAM = 0x4000;

/** The T-states for which the ULA holds up a use of its memory, at each time in the frame and a little after. */
const DELAYS = Uint8Array.from({ length: FRAME + 256 }, (_, time) => {
  const drawn = time - 14335;
  return drawn >= 0 && drawn < 192 * 224 && drawn % 224 < 128 ? Math.max(0, 6 - (drawn % 8)) : 0;
});

/** Where Python's REGISTER_FILE has each register: as two bytes, or whole. */
const PAIRS = /** @type {const} */ ([
  ["af", 0],
  ["bc", 2],
  ["de", 4],
  ["hl", 6],
  ["ix", 8],
  ["iy", 10],
  ["afPrime", 16],
  ["bcPrime", 18],
  ["dePrime", 20],
  ["hlPrime", 22],
]);
const WHOLE = /** @type {const} */ ([
  ["sp", 12],
  ["i", 14],
  ["r", 15],
  ["pc", 24],
  ["iff1", 26],
  ["im", 27],
  ["halted", 28],
  ["memptr", 29],
]);
const TIME = 25;

const [HALT, EI, INDEX_X, INDEX_Y, EXTENDED] = [0x76, 0xfb, 0xdd, 0xfd, 0xed];
const [LD_R_A, LD_A_I, LD_A_R, IN_F, FIRST_REPEATING] = [0x4f, 0x57, 0x5f, 0x70, 0xb0]; // after ED

/** @param {string} ranges Bytes in hexadecimal, as "09 21-26". Gives a table with 1 for each. */
function opcodes(ranges) {
  const table = new Uint8Array(256);
  for (const range of ranges.split(" ")) {
    table.fill(1, parseInt(range.slice(0, 2), 16), parseInt(range.slice(-2), 16) + 1);
  }
  return table;
}

/** The opcodes that mean something after DD or FD, and after ED. The package knows no others. */
const INDEXED = opcodes(
  "09 19 21-26 29-2E 34-36 39 44-46 4C-4E 54-56 5C-5E 60-75 77 7C-7E " +
    "84-86 8C-8E 94-96 9C-9E A4-A6 AC-AE B4-B6 BC-BE CB E1 E3 E5 E9 F9",
);
const AFTER_ED = opcodes("40-76 78-7E A0-A3 A8-AB B0-B3 B8-BB");

const bytes = new Uint8Array(0x10000);
const isStop = new Uint8Array(0x10000);

class SpectrumRegisters extends RegisterSet {
  /** The package's own loses bit 3. */
  get rCombined() {
    return this.r7 | (this.r & 0x7f);
  }
}

/** The package never calls its own hooks for contention, so each of its cycles on the bus is replaced. */
class SpectrumZ80 extends Z80 {
  regs = new SpectrumRegisters();
  /** The time at which this frame began, and the T-states since then. */
  frameStart = 0;
  time = 0;
  /** The address that is on the bus, which is contended even while the Z80 is only working. */
  bus = 0;
  /** Whether this instruction has only fetched opcodes so far. */
  isFetching = true;
  /** The time, port and value of each OUT. @type {number[]} */
  outputs = [];
  mayHavePaged = false;
  /** @type {(port: number) => number} */
  input = () => 255;

  /**
   * @param {number} address
   * @param {number} length
   */
  cycle(address, length) {
    this.time += ((address & 0xc000) === RAM ? DELAYS[this.time] : 0) + length;
    this.bus = address;
  }

  /**
   * The package counts 4 for an opcode, and 3 for a byte at PC that it does not get from `readByte`.
   * @param {number} count
   */
  incTStateCount(count) {
    if (count === 4 && this.isFetching) {
      this.cycle(this.regs.pc, 4);
      this.bus = this.regs.i << 8;
    } else if (count === 3) {
      this.cycle(this.regs.pc, 3);
    } else if ((this.bus & 0xc000) === RAM) {
      for (let left = count; left; left--) {
        this.cycle(this.bus, 1);
      }
    } else {
      this.time += count;
    }
  }

  /** @param {number} address */
  readByteInternal(address) {
    return bytes[address];
  }

  /** @param {number} address */
  readByte(address) {
    this.isFetching = false;
    this.cycle(address, 3);
    return bytes[address & 0xffff];
  }

  /**
   * @param {number} address
   * @param {number} value
   */
  writeByte(address, value) {
    this.cycle(address, 3);
    if (address >= RAM) {
      bytes[address] = value;
    }
  }

  /** @param {number} port */
  readPort(port) {
    this.portCycle(port);
    return this.input(port);
  }

  /**
   * @param {number} port
   * @param {number} value
   */
  writePort(port, value) {
    this.portCycle(port);
    this.outputs.push(this.frameStart + this.time + 1, port, value);
    this.mayHavePaged ||= !(port & 2);
  }

  /** @param {number} port */
  portCycle(port) {
    this.cycle(port, 1);
    if (port & 1) {
      this.cycle(port, 1);
      this.cycle(port, 1);
      this.cycle(port, 1);
    } else {
      this.time += DELAYS[this.time] + 3;
    }
  }

  /** One instruction, and then an interrupt if one is due. */
  step() {
    const { regs } = this;
    const start = regs.pc;
    const first = bytes[start];
    const second = bytes[(start + 1) & 0xffff];
    const isLonePrefix = (first === INDEX_X || first === INDEX_Y) && !INDEXED[second];
    this.isFetching = true;
    if (regs.halted) {
      this.cycle(start + 1, 4);
      regs.r++;
    } else if (isLonePrefix) {
      this.skipOpcode();
    } else if (first === EXTENDED) {
      this.stepExtended(start, second);
    } else {
      super.step();
    }
    if (this.time >= FRAME) {
      this.time -= FRAME;
      this.frameStart += FRAME;
    }
    if (this.time < INTERRUPT_LENGTH && regs.iff1 && first !== EI && !isLonePrefix) {
      if (first === EXTENDED && (second === LD_A_I || second === LD_A_R)) {
        regs.f &= ~Flag.P; // these see interrupts as off if one comes straight after
      }
      this.bus = 0;
      this.maskableInterrupt();
      regs.memptr = regs.pc;
    }
  }

  /**
   * An instruction that begins with ED, with what the package gets wrong put right.
   * @param {number} start
   * @param {number} opcode The byte after ED.
   */
  stepExtended(start, opcode) {
    const { regs } = this;
    if (!AFTER_ED[opcode]) {
      this.skipOpcode();
      this.skipOpcode();
      return;
    }
    const carry = regs.f & Flag.C;
    super.step();
    if (opcode === LD_R_A) {
      regs.r7 = regs.r & 0x80;
    } else if (opcode === IN_F) {
      regs.f = (regs.f & ~Flag.C) | carry;
    } else if (opcode >= FIRST_REPEATING && regs.pc === start) {
      // A block instruction that is to repeat shows two bits of its address in the flags.
      const shown = Flag.X3 | Flag.X5;
      regs.f = (regs.f & ~shown) | ((start >> 8) & shown);
    }
  }

  skipOpcode() {
    this.cycle(this.regs.pc, 4);
    this.regs.pc = (this.regs.pc + 1) & 0xffff;
    this.regs.r++;
  }

  /** @param {BigInt64Array} file */
  load(file) {
    const { regs } = this;
    PAIRS.forEach(([name, at]) => (regs[name] = (Number(file[at]) << 8) | Number(file[at + 1])));
    WHOLE.forEach(([name, at]) => (regs[name] = Number(file[at]) | 0));
    [regs.iff2, regs.r7] = [regs.iff1, regs.r & 0x80];
    regs.halted &= Number(bytes[regs.pc] === HALT); // Python may have moved PC
    this.time = (Number(file[TIME]) % FRAME) | 0;
    this.frameStart = Number(file[TIME]) - this.time;
    [this.outputs, this.mayHavePaged] = [[], false];
  }

  /** @param {BigInt64Array} file */
  store(file) {
    const { regs } = this;
    regs.r = regs.rCombined;
    PAIRS.forEach(([name, at]) => file.set([BigInt(regs[name] >> 8), BigInt(regs[name] & 255)], at));
    WHOLE.forEach(([name, at]) => (file[at] = BigInt(regs[name])));
    file[TIME] = BigInt(this.frameStart + this.time);
  }
}

const processor = new SpectrumZ80(/** @type {Hal} */ ({}));

/**
 * Look at Python's own bytes. The view must not be kept, since Python's memory moves when it grows.
 * @param {PyBuffer} buffer
 * @param {(data: any) => void} use
 */
function withData(buffer, use) {
  const view = buffer.getBuffer();
  use(view.data);
  view.release();
}

/**
 * Give the processor a core's state while `work` runs, and then give it back.
 * @param {PyBuffer} memory
 * @param {PyBuffer} registers
 * @param {() => void} work
 */
function withState(memory, registers, work) {
  withData(memory, (data) => bytes.set(data));
  withData(registers, (data) => processor.load(data));
  work();
  withData(memory, (data) => data.set(bytes));
  withData(registers, (data) => processor.store(data));
}

/**
 * Run to the time `until`, to one of the `stops`, or past an OUT that may page memory or set the sound chip.
 * Gives the outputs, if there are any. Nothing changes a port meanwhile, so for speed each is read only once.
 * @param {PyBuffer} memory
 * @param {PyBuffer} registers
 * @param {(port: number) => number} readPort
 * @param {number} until
 * @param {PyBuffer} stops
 */
export function run(memory, registers, readPort, until, stops) {
  const known = new Map();
  processor.input = (port) => known.get(port) ?? known.set(port, readPort(port)).get(port);
  /** @type {Uint16Array} */
  let addresses = new Uint16Array();
  withData(stops, (data) => (addresses = data.slice()));
  addresses.forEach((address) => (isStop[address] = 1));
  withState(memory, registers, () => runToStop(until));
  addresses.forEach((address) => (isStop[address] = 0));
  return processor.outputs.length ? processor.outputs : undefined;
}

/** @param {number} until */
function runToStop(until) {
  do {
    processor.step();
  } while (
    !isStop[processor.regs.pc] &&
    !processor.mayHavePaged &&
    processor.frameStart + processor.time < until
  );
}

/**
 * Run to the time `until`. Gives the addresses of the instructions on the way, and the outputs.
 * @param {PyBuffer} memory
 * @param {PyBuffer} registers
 * @param {(port: number) => number} readPort
 * @param {number} until
 */
export function explore(memory, registers, readPort, until) {
  const visited = new Set();
  processor.input = readPort;
  withState(memory, registers, () => {
    do {
      visited.add(processor.regs.pc);
      processor.step();
    } while (processor.frameStart + processor.time < until);
  });
  return [visited, processor.outputs];
}
