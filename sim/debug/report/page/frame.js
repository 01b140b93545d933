// The frame's data, as `report/data.py` packs it, and what can be looked up in it.
// A clock is counted from the start of the frame's first line.

/**
 * @typedef {object} Signal
 * @property {string} name
 * @property {number} width
 * @property {boolean} decimal
 * @property {Record<string, string>} states The names of its values.
 * @property {number[]} values During each clock.
 *
 * @typedef {object} Instruction
 * @property {number} clock At which its opcode fetch began.
 * @property {string} address
 * @property {string} text
 * @property {string} label
 * @property {string} file
 * @property {number} line
 *
 * @typedef {[heading: string, text: string, clock: number | null]} Paragraph
 * @typedef {[shows: string, ...paragraphs: number[]]} Cause
 * @typedef {{name: string, color: string, count: number, clocks: number[]}} Marks
 *
 * @typedef {object} Data
 * @property {string} facts
 * @property {number} number
 * @property {number} firstCycle The CPU cycle at clock 0, with the part of it that has passed.
 * @property {number} clocksPerCycle
 * @property {number} clockAspect The width of a colour clock, in lines.
 * @property {number[][]} palette
 * @property {number[]} lineStarts The first clock of each line, and of the one after the last.
 * @property {{left: number, top: number, columns: number, rows: number, perClock: number}} picture
 * @property {number[]} visibleRows The first row that a television shows, and the one after.
 * @property {number[]} pixels Colour values, row by row.
 * @property {number[]} pixelCauses For each pixel, an index into `causes`, or -1.
 * @property {Cause[]} causes
 * @property {Paragraph[]} paragraphs
 * @property {Marks[]} stalls
 * @property {Marks[]} marks
 * @property {Signal[]} signals Those of the waveform.
 * @property {Signal[]} registers
 * @property {Instruction[]} instructions
 * @property {Record<string, Record<string, string>>} sources Lines by file and number.
 *
 * @typedef {{clock: number, part: number}} Place `part` picks a column within the clock.
 */

export const CLOCKS_PER_LINE = 228;

/** @param {string} packed Gzipped JSON, in base64. */
export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Frame(await new Response(stream).json());
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @type {(value: number, digits: number) => string} */
export const hex = (value, digits) => value.toString(16).toUpperCase().padStart(digits, "0");

/** @type {(signal: Signal, value: number) => string} */
export function spell(signal, value) {
  const digits = Math.ceil(signal.width / 4);
  return signal.states[value] ?? (signal.decimal ? String(value) : hex(value, digits));
}

export class Frame {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.lines = data.lineStarts.length - 1;
    this.clocks = data.lineStarts[this.lines];
  }

  /** @param {number} clock */
  beamAt(clock) {
    const line = this.data.lineStarts.findLastIndex((start) => start <= clock);
    return { line, x: clock - this.data.lineStarts[line] };
  }

  /** @type {(line: number, x: number) => number} The nearest clock that the frame has. */
  clockAt(line, x) {
    const [start, end] = this.data.lineStarts.slice(clamp(line, 0, this.lines - 1));
    return clamp(start + x, start, end - 1);
  }

  /** @param {number} clock */
  cycleAt(clock) {
    return Math.floor(this.data.firstCycle + (clock + 0.5) / this.data.clocksPerCycle);
  }

  /** @param {number} clock The index of the instruction under way, or -1 before the first. */
  instructionAt(clock) {
    return this.data.instructions.findLastIndex((instruction) => instruction.clock <= clock);
  }

  /** @param {Place} place Its pixel, as in `frame_N.npy`, unless the beam is outside those. */
  pixelAt({ clock, part }) {
    const { left, top, columns, rows, perClock } = this.data.picture;
    const { line, x } = this.beamAt(clock);
    const [column, row] = [(x - left) * perClock + part, line - top];
    if (column < 0 || column >= columns || row < 0 || row >= rows) return null;
    return { column, row, index: row * columns + column };
  }

  /** @type {(column: number, row: number) => Place} */
  placeOf(column, row) {
    const { left, top, perClock } = this.data.picture;
    const x = left + Math.floor(column / perClock);
    return { clock: this.clockAt(top + row, x), part: Math.max(column, 0) % perClock };
  }
}
