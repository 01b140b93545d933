// The picture, with the blanking and the beam map as layers, and the beam on it.

import { byId, find, make, penFor } from "./dom.js";
import { CLOCKS_PER_LINE, clamp } from "./frame.js";

/** @import { Frame, Place } from "./frame.js" */
/** @typedef {{blanking: boolean, beamMap: boolean, zoom: number}} ScreenView */

const BLANKING = ["#1b1d24", "#262932"]; // in stripes, so that it is not taken for a colour

export class ScreenPanel {
  #viewport = byId("viewport");
  #raster = byId("raster");
  #canvas = find("picture", HTMLCanvasElement);
  #painted = "";
  #crop = { left: 0, top: 0, width: 1, height: 1 }; // in clocks and lines
  #scale = { x: 1, y: 1 };
  #frame;

  /**
   * @param {Frame} frame
   * @param {(place: Place) => void} go
   */
  constructor(frame, go) {
    this.#frame = frame;
    const { perClock } = frame.data.picture;
    this.#canvas.width = CLOCKS_PER_LINE * perClock;
    this.#canvas.height = frame.lines;

    /** @param {PointerEvent} event */
    const point = (event) => {
      const box = this.#raster.getBoundingClientRect();
      const x = this.#crop.left + (event.clientX - box.left) / this.#scale.x;
      const line = this.#crop.top + (event.clientY - box.top) / this.#scale.y;
      const clock = frame.clockAt(Math.floor(line), Math.floor(x));
      go({ clock, part: Math.floor((x % 1) * perClock) });
    };
    this.#raster.addEventListener("pointerdown", point);
    this.#raster.addEventListener("pointermove", (event) => {
      if (event.buttons === 1 && event.pointerType === "mouse") point(event);
    });

    for (const { name, color, count } of [...frame.data.stalls, ...frame.data.marks]) {
      const swatch = make("i");
      swatch.style.background = color;
      byId("legend").append(make("li", swatch, `${name} ${count}`));
    }
  }

  /** @type {(place: Place, view: ScreenView) => void} */
  show(place, view) {
    byId("legend").hidden = !view.beamMap;
    byId("zoom").textContent = `${view.zoom}×`;
    if (this.#painted !== `${view.beamMap}`) this.#paint(view.beamMap);
    this.#painted = `${view.beamMap}`;
    this.#layOut(view);
    this.#showBeam(place);
  }

  /** @param {boolean} beamMap */
  #paint(beamMap) {
    const { data, lines } = this.#frame;
    const { left, top, columns, rows, perClock } = data.picture;
    const pen = penFor(this.#canvas);
    for (let line = 0; line < lines; line += 2) {
      pen.fillStyle = BLANKING[(line / 2) % 2];
      pen.fillRect(0, line, this.#canvas.width, 2);
    }
    if (rows) {
      const image = pen.createImageData(columns, rows);
      const dim = beamMap ? 0.45 : 1; // so that the marks stand out
      const colors = data.palette.map((rgb) => [...rgb.map((part) => part * dim), 255]);
      for (const [index, value] of data.pixels.entries()) image.data.set(colors[value], 4 * index);
      pen.putImageData(image, left * perClock, top);
    }
    if (!beamMap) return;
    for (const marks of [...data.stalls, ...data.marks]) {
      pen.fillStyle = marks.color;
      pen.globalAlpha = data.stalls.includes(marks) ? 0.5 : 1;
      for (const { line, x } of marks.clocks.map((clock) => this.#frame.beamAt(clock))) {
        pen.fillRect(x * perClock, line, perClock, 1);
      }
    }
    pen.globalAlpha = 1;
  }

  /** @param {ScreenView} view At a zoom of 1, what is shown just fits. */
  #layOut({ blanking, zoom }) {
    const { data, lines } = this.#frame;
    const { left, top, columns, perClock } = data.picture;
    const [first, end] = data.visibleRows;
    const crop =
      blanking || end <= first
        ? { left: 0, top: 0, width: CLOCKS_PER_LINE, height: Math.max(lines, 1) }
        : { left, top: top + first, width: columns / perClock, height: end - first };
    const { offsetWidth, offsetHeight } = this.#viewport;
    const fit = Math.min(offsetWidth / crop.width / data.clockAspect, offsetHeight / crop.height);
    const scale = { x: fit * zoom * data.clockAspect, y: fit * zoom };
    [this.#crop, this.#scale] = [crop, scale];
    this.#viewport.style.overflow = zoom > 1 ? "auto" : "hidden";
    this.#raster.style.width = `${crop.width * scale.x}px`;
    this.#raster.style.height = `${crop.height * scale.y}px`;
    this.#put(this.#canvas, 0, 0, CLOCKS_PER_LINE, lines);
  }

  /** @param {Place} place */
  #showBeam({ clock, part }) {
    const { line, x } = this.#frame.beamAt(clock);
    const { perClock } = this.#frame.data.picture;
    const [beam, view] = [byId("beam"), this.#viewport];
    this.#put(beam, x + part / perClock, line, 1 / perClock, 1);
    this.#put(byId("beam-line"), 0, line, CLOCKS_PER_LINE, 1);

    /** @type {(scroll: number, at: number, size: number) => number} */
    const follow = (scroll, at, size) =>
      clamp(at, scroll, scroll + size - 8) === at ? scroll : at - size / 2;
    view.scrollLeft = follow(view.scrollLeft, beam.offsetLeft, view.clientWidth);
    view.scrollTop = follow(view.scrollTop, beam.offsetTop, view.clientHeight);
  }

  /** @type {(element: HTMLElement, x: number, line: number, clocks: number, lines: number) => void} */
  #put({ style }, x, line, clocks, lines) {
    style.left = `${(x - this.#crop.left) * this.#scale.x}px`;
    style.top = `${(line - this.#crop.top) * this.#scale.y}px`;
    style.width = `${clocks * this.#scale.x}px`;
    style.height = `${lines * this.#scale.y}px`;
  }
}
