// Buttons that play other timelines over the one that is playing.

import type { PlayOptions, Program } from "tween-vm/runtime";

import { h } from "../dom.js";
import type { Production } from "../production.js";
import { check, hint, slider } from "./controls.js";

const MOST_BUTTONS = 100;
const FLAGS = {
  takeOver: "Older playbacks stop writing what this one reaches",
  queue: "Waits for those before it on its channel",
  restart: "Fades to it even if it is current",
  cut: "Displaces without the channel's fade",
  sync: "Begins at the phase of the one that it displaces",
  prime: "Each field shows its first `from` until its turn",
  pingPong: "Every second cycle is mirrored",
};

const chosen = { fade: 0, speed: 1, times: 1, weight: 1, isWeighted: false, flags: new Set<string>() };

function optionsOf({ fade, speed, times, weight, isWeighted, flags }: typeof chosen): PlayOptions {
  return {
    fade,
    speed,
    ...(times > 1 && { times }),
    ...(isWeighted && { weight }),
    ...Object.fromEntries([...flags].map((it) => [it, true])),
  };
}

/** The file's own come last in a program, and first here. */
export function namesOnTop(program: Program): string[] {
  return program.timelines
    .map((it) => it.name)
    .reverse()
    .slice(0, MOST_BUTTONS);
}

export function playOnTop(production: Production, timeline: string): void {
  production.interrupt(timeline, optionsOf(chosen));
}

export function onTopControls(production: Production, program: Program): HTMLElement[] {
  const buttonOf = (name: string, i: number): HTMLElement =>
    h(
      "button",
      { id: `top ${name}`, onclick: () => playOnTop(production, name) },
      i < 9 && h("kbd", { ariaHidden: "true" }, String(i + 1)),
      name,
    );
  const flagOf = ([name, title]: [string, string]): HTMLElement =>
    check(name, chosen.flags.has(name), (it) => (it ? chosen.flags.add(name) : chosen.flags.delete(name)), title);
  return [
    h("div", { className: "buttons", role: "group", ariaLabel: "Play on top" }, ...namesOnTop(program).map(buttonOf)),
    slider("fade", { low: 0, high: 2, step: 0.05 }, chosen.fade, (it) => (chosen.fade = it)),
    slider("speed", { low: -2, high: 4, step: 0.05 }, chosen.speed, (it) => (chosen.speed = it)),
    slider("times", { low: 1, high: 20, step: 1 }, chosen.times, (it) => (chosen.times = it)),
    slider("weight", { low: 0, high: 1, step: 0.01 }, chosen.weight, (it) => (chosen.weight = it)),
    h(
      "div",
      { className: "checks" },
      check(
        "weighted",
        chosen.isWeighted,
        (it) => (chosen.isWeighted = it),
        "Plays it as an overlay, with that weight",
      ),
      ...Object.entries(FLAGS).map(flagOf),
    ),
    h(
      "div",
      { className: "checks" },
      check("Repeat in each loop", production.repeatsInterruptions, (it) => (production.repeatsInterruptions = it)),
      h("button", { className: "aside", onclick: () => production.clearInterruptions() }, "Clear"),
    ),
    hint("Each has the arguments that it has under Timeline."),
  ];
}
