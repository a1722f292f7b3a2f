// Makes elements. Text goes in as text nodes and properties, and never as markup.

export type Child = Node | string | false | undefined;
type Tags = HTMLElementTagNameMap;

export function h<K extends keyof Tags>(
  tag: K,
  properties: Partial<Omit<Tags[K], "style" | "innerHTML">> & { style?: string } = {},
  ...children: Child[]
): Tags[K] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/** Replaces the children. If one had the focus, that of the same id gets it. */
export function fill<T extends Element>(parent: T, ...children: Child[]): T {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...children.filter((it) => it !== false && it !== undefined));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  return parent;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** For what is set in each frame, and seldom changes. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10M10.5 3v10",
  restart: "M3.5 3v10M13 3.5v9L6.5 8z",
  back: "M10 4L6 8l4 4",
  forward: "M6 4l4 4-4 4",
  loop: "M2.5 8V7a2.5 2.5 0 012.5-2.5h8l-2-2M13.5 8v1a2.5 2.5 0 01-2.5 2.5H3l2 2",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  plus: "M8 3.5v9M3.5 8h9",
  theme: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11v11M9 3.5v9M10.5 4v8M12 5v6",
};
export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function iconButton(name: Icon, label: string, onclick: () => void, key?: string): HTMLButtonElement {
  const title = key ? `${label} (${key})` : label;
  return h("button", { className: "quiet square", ariaLabel: label, title, onclick }, icon(name));
}

/** Follows a pointer that has just gone down, even if its element is replaced. Distances are in pixels. */
export function drag(down: PointerEvent, move: (dx: number, dy: number) => void, end?: () => void): void {
  const stop = new AbortController();
  const { signal } = stop;
  let hasMoved = false;
  const onMove = (it: PointerEvent): void => {
    const [dx, dy] = [it.clientX - down.clientX, it.clientY - down.clientY];
    hasMoved ||= Math.hypot(dx, dy) > 3;
    if (hasMoved) move(dx, dy);
  };
  const onEnd = (): void => {
    stop.abort();
    end?.();
  };
  addEventListener("pointermove", onMove, { signal });
  addEventListener("pointerup", onEnd, { signal });
  addEventListener("pointercancel", onEnd, { signal });
}

/** Clears a canvas, with a pixel for each of the screen's. Its units are then CSS pixels. */
export function clearCanvas(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
