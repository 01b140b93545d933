// Why the pixel under the beam has its colour, in the words of `colorclock explain`.

import { byId, make } from "./dom.js";
import { hex } from "./frame.js";

/** @import { Frame, Paragraph, Place } from "./frame.js" */

/** @type {(frame: Frame, place: Place) => void} */
export function showCause(frame, place) {
  const { data } = frame;
  const pixel = frame.pixelAt(place);
  const { line, x } = frame.beamAt(place.clock);
  const cause = pixel && data.causes[data.pixelCauses[pixel.index]];
  if (!pixel || !cause) {
    byId("swatch").style.background = "none";
    byId("explanation").replaceChildren(
      make("p", "The beam is in the blanking, and draws nothing."),
    );
    return;
  }
  const color = data.pixels[pixel.index];
  const [shows, ...paragraphs] = cause;
  byId("swatch").style.background = `rgb(${data.palette[color].join(" ")})`;
  byId("explanation").replaceChildren(
    make(
      "p",
      `Pixel ${pixel.column},${pixel.row} of frame ${data.number} is colour $${hex(color, 2)}, `,
      `drawn at line ${line}, clock ${x}. `,
      make("strong", shows),
    ),
    ...paragraphs.flatMap((index) => paragraph(data.paragraphs[index])),
  );
}

/** @param {Paragraph} parts One about a write in this frame is a button that goes to it. */
function paragraph([heading, text, clock]) {
  const detail = make(clock === null ? "div" : "button", text);
  detail.className = "detail";
  if (clock !== null) {
    detail.dataset.clock = String(clock);
    detail.title = "Go to this write";
  }
  return [make("h3", heading), detail];
}
