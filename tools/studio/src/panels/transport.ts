import { fill, h, icon, iconButton, setText } from "../dom.js";
import type { Production } from "../production.js";
import type { Player } from "../show/player.js";
import { clamp } from "../support.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export function changeSpeed(player: Player, steps: number): void {
  player.set({ speed: SPEEDS[clamp(SPEEDS.indexOf(player.speed) + steps, 0, SPEEDS.length - 1)] });
}

export function showTransport(bar: HTMLElement, player: Player, production: Production): void {
  const play = h("button", { className: "primary square", onclick: () => player.toggle() });
  const loop = iconButton("loop", "Loop", () => player.set({ loops: !player.loops }), "L");
  const speed = h(
    "select",
    { ariaLabel: "Speed", title: "Speed ([ and ])" },
    ...SPEEDS.map((it) => h("option", { value: String(it) }, `${it}×`)),
  );
  speed.onchange = () => player.set({ speed: Number(speed.value) });
  const clock = h("span", { role: "timer", ariaLabel: "Time" });
  const title = h("span", { className: "title" });
  fill(
    bar,
    play,
    iconButton("restart", "Restart", () => player.restart(), "Home"),
    iconButton("back", "Frame back", () => player.step(-1), "←"),
    iconButton("forward", "Frame forward", () => player.step(1), "→"),
    loop,
    speed,
    clock,
    title,
  );

  player.changed.on(() => {
    const label = player.isPlaying ? "Pause" : "Play";
    if (play.ariaLabel !== label) fill(play, icon(player.isPlaying ? "pause" : "play"));
    Object.assign(play, { ariaLabel: label, title: `${label} (Space)` });
    loop.ariaPressed = String(player.loops);
    speed.value = String(player.speed);
  });
  player.frame.on(() => {
    const { show } = player;
    setText(clock, show ? `${show.time.toFixed(2)} / ${show.isEndless ? "∞" : `${show.span.toFixed(2)} s`}` : "");
    const onTop = production.interruptions.slice(-3).map((it) => ` + ${it.timeline} at ${it.at.toFixed(2)} s`);
    setText(title, show ? (production.timeline?.name ?? production.path) + onTop.join("") : "");
  });
  player.set({});
}
