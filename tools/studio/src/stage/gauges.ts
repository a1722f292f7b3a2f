import { fill, h, setText } from "../dom.js";
import { curveOf, isOfBody, rangeOf, type Show } from "../show/show.js";
import { brief, clamp } from "../support.js";
import { hasBodies } from "./painter.js";

const MOST_GAUGES = 10;

/** Makes a gauge for each field of the user's own, of the first of a crowd and of each named actor. Gives their updater. */
export function makeGauges(parent: HTMLElement, show: Show | undefined): () => void {
  const own = show?.fields.filter((it) => !isOfBody(it)).slice(0, MOST_GAUGES) ?? [];
  const places = show?.trace.actors.flatMap((it, place) =>
    it === 0 || (show.actors[it].name && !show.actors[it].isPointer) ? place : [],
  );
  const gauges = (places ?? [])
    .slice(0, MOST_GAUGES)
    .flatMap((place) => own.map((field) => ({ place, field })))
    .slice(0, MOST_GAUGES);
  parent.classList.toggle("alone", show !== undefined && !hasBodies(show));
  fill(parent);
  if (!show) return () => undefined;

  const updaters = gauges.map(({ place, field }) => {
    const actor = show.trace.actors[place];
    const name = `${show.actors[actor].name} ${field}`.trim();
    const [level, number] = [h("i"), h("output", { ariaLive: "off" })];
    const gauge = h(
      "div",
      { className: "gauge", role: "meter", ariaLabel: name },
      h("span", {}, name.replace(/\w+\./, "")),
      number,
      h("b", {}, level),
    );
    let [low, high] = rangeOf([0, ...curveOf(show, place, field)]);
    parent.append(gauge);
    return () => {
      const value = show.values[actor * show.fields.length + show.fields.indexOf(field)];
      [low, high] = rangeOf([low, high, value]);
      level.style.width = `${clamp((100 * (value - low)) / (high - low) || 0, 0, 100)}%`;
      Object.assign(gauge, { ariaValueMin: String(low), ariaValueMax: String(high), ariaValueNow: brief(value) });
      setText(number, Number.isNaN(value) ? "–" : value.toFixed(2));
    };
  });
  return () => updaters.forEach((it) => it());
}
