// What the CPU is doing: its registers, the instructions around the beam, and their source.

import { byId, centreCurrent, make, tableRow } from "./dom.js";
import { spell } from "./frame.js";

/** @import { Frame } from "./frame.js" */

const AROUND = 100; // the instructions listed on each side of the current one

/** @type {(frame: Frame, clock: number) => void} */
export function showRegisters(frame, clock) {
  const registers = frame.data.registers.map((signal) =>
    make("div", make("dt", signal.name), make("dd", spell(signal, signal.values[clock]))),
  );
  byId("registers").replaceChildren(...registers);
}

/** @type {(frame: Frame, clock: number) => void} */
export function showLog(frame, clock) {
  const current = frame.instructionAt(clock);
  const first = Math.max(current - AROUND, 0);
  const rows = frame.data.instructions.slice(first, current + AROUND).map((instruction, offset) => {
    const start = Math.max(instruction.clock, 0);
    const { line, x } = frame.beamAt(start);
    const beam = instruction.clock < 0 ? ["", ""] : [`${line}`, `${x}`];
    const cells = [...beam, instruction.address, instruction.text, instruction.label];
    return tableRow(cells, start, first + offset === current);
  });
  byId("instructions").replaceChildren(...rows);
  centreCurrent(byId("instructions"));
}

/** @type {(frame: Frame, clock: number) => void} */
export function showSource(frame, clock) {
  const { instructions, sources } = frame.data;
  const { file, line } = instructions[frame.instructionAt(clock)] ?? { file: "", line: 0 };
  byId("file").textContent = file ? `${file}:${line}` : "";

  // A click on a line goes to its run that is nearest to now.
  /** @type {Map<number, number>} */
  const runs = new Map();
  for (const run of instructions.filter((each) => each.file === file)) {
    const nearest = runs.get(run.line) ?? Number.POSITIVE_INFINITY;
    if (Math.abs(run.clock - clock) < Math.abs(nearest - clock)) runs.set(run.line, run.clock);
  }
  const rows = Object.entries(Object.hasOwn(sources, file) ? sources[file] : {})
    .filter(([number]) => Math.abs(Number(number) - line) <= AROUND)
    .map(([number, text]) =>
      tableRow([number, text], runs.get(Number(number)), Number(number) === line),
    );
  const none = tableRow(["", "No source is known here.\nRun with --symbols."], undefined, false);
  byId("source-lines").replaceChildren(...(rows.length ? rows : [none]));
  centreCurrent(byId("source-lines"));
}
