// All text reaches the page through `make`, as text nodes, so none of it can become markup.

/** @type {<T extends HTMLElement>(id: string, kind: new () => T) => T} */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @type {(cells: string[], clock: number | undefined, isCurrent: boolean) => HTMLElement} */
export function tableRow(cells, clock, isCurrent) {
  const row = make("tr", ...cells.map((cell) => make("td", cell)));
  if (clock !== undefined) row.dataset.clock = String(clock);
  if (isCurrent) row.ariaCurrent = "true";
  return row;
}

/** @param {HTMLElement} body Scrolls its panel, and not the page, to its current row. */
export function centreCurrent(body) {
  const [row, panel] = [body.querySelector("[aria-current]"), body.closest(".scroll")];
  if (row instanceof HTMLElement && panel) {
    panel.scrollTop = row.offsetTop - (panel.clientHeight - row.offsetHeight) / 2;
  }
}

/** @param {HTMLCanvasElement} canvas */
export function penFor(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  return pen;
}
