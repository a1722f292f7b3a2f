// Draws a show on a canvas, with its paths, onion skin and captions.

import { clearCanvas } from "../dom.js";
import { isOfBody, type Point, type Show, windowOf } from "../show/show.js";
import { bodyDrawer, type Look } from "./bodies.js";
import { Camera } from "./camera.js";
import { BODY, Pose } from "./pose.js";

const MOST_TRACED = 24;
const MOST_POINTS = 600;
const SKINS = 5;

export function hasBodies({ driven }: Show): boolean {
  return driven.size === 0 || [...driven].some(isOfBody);
}

export class Painter {
  readonly camera: Camera;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    room: Point,
  ) {
    this.camera = new Camera(room);
  }

  /** The timeline's units, from pixels of the canvas. */
  toStage(x: number, y: number): Point {
    const { camera, canvas } = this;
    const scale = camera.scale || 1;
    return [camera.x + (x - canvas.clientWidth / 2) / scale, camera.y + (y - canvas.clientHeight / 2) / scale];
  }

  /** Gives whether the camera has come to rest. */
  draw(show: Show | undefined, look: Look): boolean {
    const { canvas, camera } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = clearCanvas(canvas);
    if (!show || !hasBodies(show) || width * height === 0) return true;
    const pose = new Pose(show);
    const isAtRest = camera.aim(show, pose, width, height);
    const { x, y, scale } = camera;
    pen.transform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
    pen.strokeStyle = pen.fillStyle = getComputedStyle(canvas).color;
    Object.assign(pen, { lineWidth: 1 / scale, lineJoin: "round", textAlign: "center", textBaseline: "middle" });

    const { trace, actors } = show;
    const traced = [...trace.actors.keys()].slice(0, MOST_TRACED).filter((it) => !actors[trace.actors[it]].isPointer);
    const sample = ((show.time - windowOf(show)) / show.span) * (trace.samples - 1);
    // Where the pointer will go is not known.
    const known = actors.some((it) => it.isPointer) ? Math.min(sample, trace.samples) : trace.samples;
    pen.globalAlpha = 0.25;
    for (const place of look.hasPaths ? traced : []) {
      pen.beginPath();
      for (let i = 0; i < known; i += Math.ceil(trace.samples / MOST_POINTS))
        pen.lineTo(...pose.traced(trace, place, i).place);
      pen.stroke();
    }

    pen.save();
    const drawBody = bodyDrawer(pen, look, actors);
    for (let skin = look.hasOnionSkin ? SKINS : 0; skin > 0; --skin) {
      const earlier = Math.round(sample - (skin * trace.samples) / 40);
      for (const place of earlier < 0 ? [] : traced)
        drawBody(pose.traced(trace, place, earlier), trace.actors[place], 0.3 - 0.05 * skin);
    }
    for (let i = 0; i < actors.length; ++i) if (!actors[i].isPointer) drawBody(pose.now(i), i, 1);
    pen.restore();

    Object.assign(pen, { globalAlpha: 0.8, font: `${12 / scale}px system-ui, sans-serif`, lineWidth: 1.5 / scale });
    for (const i of [...actors.keys()].filter((it) => actors[it].name).slice(0, MOST_TRACED)) {
      const { place, radius, exists } = pose.now(i);
      if (!exists) continue;
      pen.beginPath();
      if (actors[i].isPointer) pen.arc(...place, 7 / scale, 0, 2 * Math.PI);
      else if (look.hasCaptions)
        pen.fillText(actors[i].name, place[0], place[1] + Math.max(radius, 0.6 * BODY) + 6 / scale);
      pen.stroke();
    }
    return isAtRest;
  }
}
