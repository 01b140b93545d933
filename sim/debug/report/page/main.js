// Keeps the place and the view, in the address bar too, and shows every panel at that place.

import { showCause } from "./cause.js";
import { byId, find, make } from "./dom.js";
import { CLOCKS_PER_LINE, clamp, unpack } from "./frame.js";
import { showLog, showRegisters, showSource } from "./program.js";
import { ScreenPanel } from "./screen.js";
import { WaveformPanel } from "./waveform.js";

/** @import { Place } from "./frame.js" */

const MOST_ZOOM = 32;
const CYCLE_WIDTH = 48; // the pixels that a CPU cycle needs, for a register's name to fit
const SPANS = [12, 19, 38, 57, 114, CLOCKS_PER_LINE]; // the clocks that the waveform can show

const frame = await unpack(byId("data").textContent ?? "");
const { perClock, columns, rows } = frame.data.picture;
const legible = (byId("traces").clientWidth / CYCLE_WIDTH) * frame.data.clocksPerCycle;
const span = SPANS.findLastIndex((clocks) => clocks <= legible);
const state = { clock: 0, part: 0, zoom: 1, span, blanking: false, beamMap: false };
const screenPanel = new ScreenPanel(frame, go);
const waveformPanel = new WaveformPanel(frame, go);
let pendingAddress = 0;

function show() {
  const { line, x } = frame.beamAt(state.clock);
  byId("place").textContent = `Line ${line}, clock ${x}, cycle ${frame.cycleAt(state.clock)}`;
  find("layer-blanking", HTMLInputElement).checked = state.blanking;
  find("layer-beam", HTMLInputElement).checked = state.beamMap;
  screenPanel.show(state, state);
  waveformPanel.show(state.clock, SPANS[state.span]);
  showCause(frame, state);
  showRegisters(frame, state.clock);
  showLog(frame, state.clock);
  showSource(frame, state.clock);
}

/** @param {Partial<typeof state>} changes */
function change(changes) {
  Object.assign(state, changes);
  state.clock = clamp(state.clock, 0, frame.clocks - 1);
  state.part = clamp(state.part, 0, perClock - 1);
  state.zoom = clamp(state.zoom, 1, MOST_ZOOM);
  state.span = clamp(state.span, 0, SPANS.length - 1);
  show();
  // Browsers ignore a page that changes its address many times a second, as a held key would.
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(writeAddress, 80);
}

/** @param {Place} place The blanking is uncovered when the beam goes into it. */
function go(place) {
  const row = frame.pixelAt(place)?.row ?? -1;
  const [first, end] = frame.data.visibleRows;
  change({ ...place, blanking: state.blanking || row < first || row >= end });
}

function writeAddress() {
  const { line, x } = frame.beamAt(state.clock);
  const fields = [`line=${line}`, `clock=${x + state.part / perClock}`];
  if (state.zoom > 1) fields.push(`zoom=${state.zoom}`);
  if (state.blanking) fields.push("blanking");
  if (state.beamMap) fields.push("beam-map");
  history.replaceState(null, "", `#${fields.join("&")}`);
}

/**
 * Reads what `writeAddress` wrote, or `pixel=X,Y`. Without either, it is the middle pixel.
 * @param {string} address
 */
function readAddress(address) {
  const fields = new URLSearchParams(new URL(address).hash.slice(1));
  /** @param {string} name */
  const number = (name) => Number(fields.get(name)) || 0;
  const pixel = /^(\d+),(\d+)$/.exec(fields.get("pixel") ?? "")?.slice(1);
  const [column, row] = pixel?.map(Number) ?? [columns >> 1, rows >> 1];
  state.zoom = Math.floor(number("zoom"));
  state.blanking = fields.has("blanking");
  state.beamMap = fields.has("beam-map");
  if (!fields.has("line")) return go(frame.placeOf(column, row));
  const clock = frame.clockAt(Math.floor(number("line")), Math.floor(number("clock")));
  go({ clock, part: Math.floor((number("clock") % 1) * perClock) });
}

/** @type {Record<string, (direction: number) => void>} */
const step = {
  clock: (direction) => go({ clock: state.clock + direction, part: state.part }),
  column(direction) {
    const column = state.clock * perClock + state.part + direction;
    go({ clock: Math.floor(column / perClock), part: column % perClock });
  },
  instruction(direction) {
    const next = frame.instructionAt(direction > 0 ? state.clock : state.clock - 1);
    const instruction = frame.data.instructions[direction > 0 ? next + 1 : next];
    if (instruction) go({ clock: instruction.clock, part: 0 });
  },
  line(direction) {
    const { line, x } = frame.beamAt(state.clock);
    go({ clock: frame.clockAt(line + direction, x), part: state.part });
  },
  end(direction) {
    const { line } = frame.beamAt(state.clock);
    go({ clock: frame.clockAt(line, direction * CLOCKS_PER_LINE), part: 0 });
  },
};

/** @type {Record<string, () => void>} By the id of their control. */
const actions = {
  "zoom-in": () => change({ zoom: state.zoom * 2 }),
  "zoom-out": () => change({ zoom: state.zoom >> 1 }),
  "waves-in": () => change({ span: state.span - 1 }),
  "waves-out": () => change({ span: state.span + 1 }),
  "layer-blanking": () => change({ blanking: !state.blanking }),
  "layer-beam": () => change({ beamMap: !state.beamMap }),
  "show-keys": () => find("keys", HTMLDialogElement).showModal(),
  theme() {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    show();
  },
};

/** @type {Record<string, (shift: boolean) => void>} */
const keys = {
  arrowleft: (shift) => step[shift ? "column" : "clock"](-1),
  arrowright: (shift) => step[shift ? "column" : "clock"](1),
  arrowup: () => step.line(-1),
  arrowdown: () => step.line(1),
  p: () => step.instruction(-1),
  n: () => step.instruction(1),
  home: () => step.end(-1),
  end: () => step.end(1),
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  "]": actions["waves-in"],
  "[": actions["waves-out"],
  b: actions["layer-blanking"],
  m: actions["layer-beam"],
  "?": actions["show-keys"],
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const unit of ["clock", "instruction", "line"]) {
  const [back, on] = [-1, 1].map((direction) => {
    const button = make("button", direction < 0 ? "‹" : "›");
    button.ariaLabel = `${direction < 0 ? "Previous" : "Next"} ${unit}`;
    button.addEventListener("click", () => step[unit](direction));
    return button;
  });
  byId("steps").append(make("span", back, ` ${unit} `, on, " "));
}
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("[data-clock]");
  if (link instanceof HTMLElement) go({ clock: Number(link.dataset.clock), part: 0 });
});
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isForBrowser = event.ctrlKey || event.metaKey || event.altKey;
  if (isForBrowser || find("keys", HTMLDialogElement).open || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  keys[key](event.shiftKey);
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", show);
addEventListener("resize", show);
// A pending `writeAddress` may have put the old address back before this event arrives.
addEventListener("hashchange", (event) => readAddress(event.newURL));
byId("facts").textContent = frame.data.facts;
readAddress(location.href);
