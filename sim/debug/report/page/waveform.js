// The signals during the beam's line.

import { byId, find, make, penFor } from "./dom.js";
import { clamp, spell } from "./frame.js";

/** @import { Frame, Place, Signal } from "./frame.js" */

const ROW = 17; // as --row in the style sheet

export class WaveformPanel {
  #canvas = find("traces", HTMLCanvasElement);
  #first = 0; // the clock at the left edge
  #step = 1; // the pixels to a clock
  #frame;
  #values;

  /**
   * @param {Frame} frame
   * @param {(place: Place) => void} go
   */
  constructor(frame, go) {
    this.#frame = frame;
    this.#values = frame.data.signals.map(({ name }) => {
      const [heading, value] = [make("th", name), make("td")];
      heading.title = name;
      find("signals", HTMLTableElement).tBodies[0].append(make("tr", heading, value));
      return value;
    });
    this.#canvas.style.height = `${(this.#values.length + 1) * ROW}px`;
    this.#canvas.addEventListener("click", ({ offsetX }) => {
      go({ clock: this.#first + Math.floor(offsetX / this.#step), part: 0 });
    });
  }

  /** @type {(clock: number, wanted: number) => void} `wanted` is how many clocks to show. */
  show(clock, wanted) {
    const { signals, lineStarts } = this.#frame.data;
    const { line } = this.#frame.beamAt(clock);
    const [start, end] = lineStarts.slice(line);
    const span = Math.min(wanted, end - start);
    // The view stays still until the beam leaves it.
    const inView = clock >= this.#first && clock < this.#first + span;
    this.#first = clamp(inView ? this.#first : clock - Math.floor(span / 2), start, end - span);
    byId("waves-line").textContent = `line ${line}`;
    byId("waves-zoom").textContent = `${span} clocks`;
    for (const [row, signal] of signals.entries()) {
      this.#values[row].textContent = spell(signal, signal.values[clock]);
    }

    const canvas = this.#canvas;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    this.#step = width / span;
    const pen = penFor(canvas);
    const style = getComputedStyle(canvas);
    const ink = getComputedStyle(document.body).color;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${style.getPropertyValue("--mono")}`;
    pen.textBaseline = "middle";

    pen.fillStyle = "#ff8c0050";
    pen.fillRect(this.#x(clock), 0, Math.max(this.#step, 2), height);
    pen.fillStyle = ink;
    const every = [3, 6, 12, 24, 57].find((clocks) => clocks * this.#step > 34) ?? 114;
    for (let at = start; at < end; at += every) {
      pen.globalAlpha = 0.1;
      pen.fillRect(Math.round(this.#x(at)), 0, 1, height);
      pen.globalAlpha = 0.7;
      pen.fillText(String(at - start), this.#x(at) + 3, ROW / 2);
    }
    pen.globalAlpha = 1;
    pen.strokeStyle = style.color;
    for (const [row, signal] of signals.entries()) this.#trace(pen, signal, (row + 1) * ROW, span);
  }

  /** @param {number} clock */
  #x(clock) {
    return (clock - this.#first) * this.#step;
  }

  /** @type {(pen: CanvasRenderingContext2D, signal: Signal, top: number, span: number) => void} */
  #trace(pen, signal, top, span) {
    const [high, middle, low] = [top + 2.5, top + ROW / 2, top + ROW - 2.5];
    const isBit = signal.width === 1 && !signal.states[0];
    const end = this.#first + span;
    pen.beginPath();
    for (let from = this.#first, to = from; from < end; from = to) {
      const value = signal.values[from];
      while (to < end && signal.values[to] === value) to++;
      const [left, right] = [from, to].map((clock) => Math.round(this.#x(clock)) + 0.5);
      if (isBit) {
        pen.lineTo(left, value ? high : low);
        pen.lineTo(right, value ? high : low);
        continue;
      }
      const slope = Math.min(2, (right - left) / 2);
      for (const rail of [high, low]) {
        pen.moveTo(left, middle);
        pen.lineTo(left + slope, rail);
        pen.lineTo(right - slope, rail);
        pen.lineTo(right, middle);
      }
      const text = spell(signal, value);
      const room = Math.floor((right - left - 5) / pen.measureText("0").width);
      if (room >= text.length) pen.fillText(text, left + 3, middle + 1);
      else if (room > 3) pen.fillText(`${text.slice(0, room - 1)}…`, left + 3, middle + 1);
    }
    pen.stroke();
  }
}
