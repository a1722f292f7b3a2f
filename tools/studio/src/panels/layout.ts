// The two lines that share out the page, and light and dark.

import { byId, drag } from "../dom.js";
import { conform, keep, kept } from "../files/storage.js";
import { clamp } from "../support.js";

/** Sizes are in pixels, with 0 for the usual. The theme is "light", "dark", or "" for the system's. */
const layout = conform({ across: 0, down: 0, theme: "" }, kept("layout"));

function change(changes: Partial<typeof layout>): void {
  const { across, down, theme } = Object.assign(layout, changes);
  const { style } = document.documentElement;
  style.setProperty("--across", across ? `${across}px` : "");
  style.setProperty("--down", down ? `${down}px` : "");
  style.colorScheme = theme;
  if (Object.keys(changes).length > 0) keep("layout", layout);
}

export function switchTheme(): void {
  const isDark = layout.theme ? layout.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  change({ theme: isDark ? "light" : "dark" });
}

export function setUpLayout(): void {
  const lines = [
    { name: "across", sizeOf: () => byId("source").clientWidth, along: (dx: number) => dx },
    { name: "down", sizeOf: () => byId("timing").clientHeight, along: (_: number, dy: number) => -dy },
  ];
  for (const { name, sizeOf, along } of lines) {
    const line = byId(`split-${name}`);
    const resize = (size: number): void => {
      change({ [name]: clamp(size, 200, 2000) });
      line.ariaValueNow = String(sizeOf());
    };
    line.ariaValueNow = String(sizeOf());
    line.onpointerdown = (down) => {
      down.preventDefault();
      const size = sizeOf();
      drag(down, (dx, dy) => resize(size + along(dx, dy)));
    };
    line.onkeydown = (event) => {
      const [dx, dy] = [
        { ArrowLeft: -20, ArrowRight: 20 }[event.key] ?? 0,
        { ArrowUp: -20, ArrowDown: 20 }[event.key] ?? 0,
      ];
      if (along(dx, dy) === 0) return;
      event.preventDefault();
      resize(sizeOf() + along(dx, dy));
    };
  }
  change({});
}
