// Keeps all that a show will do in view.

import { type Point, rangeOf, type Show, type Trace } from "../show/show.js";
import { BODY, type Pose } from "./pose.js";

const MOST_ACTORS = 100;
const MOST_SAMPLES = 120;

export class Camera {
  /** What is in the middle, and the pixels for each unit. */
  x = 0;
  y = 0;
  scale = 0;
  /** On top of the fit. */
  zoom = 1;
  private framed?: { trace: Trace; middle: Point; reach: Point };

  /** `room` is the least that it shows on each side of the middle. */
  constructor(private readonly room: Point) {}

  /** Takes a step towards the fit, and gives whether it is there. */
  aim(show: Show, pose: Pose, width: number, height: number): boolean {
    if (this.framed?.trace !== show.trace) this.framed = { trace: show.trace, ...this.frame(show, pose) };
    const {
      middle: [x, y],
      reach,
    } = this.framed;
    const scale = 0.44 * this.zoom * Math.min(width / reach[0], height / reach[1]);
    const away = Math.hypot(this.x - x, this.y - y) * scale + 300 * Math.abs(Math.log(this.scale / scale));
    const part = away > 0.5 && away < 600 ? 0.2 : 1;
    this.x = x * part + this.x * (1 - part);
    this.y = y * part + this.y * (1 - part);
    this.scale = scale * part + this.scale * (1 - part);
    return part === 1;
  }

  private frame({ trace, actors }: Show, pose: Pose): { middle: Point; reach: Point } {
    // A view that followed what follows the pointer would chase itself.
    if (actors.some((it) => it.isPointer)) {
      const side = 0.6 * BODY * Math.sqrt(actors.length);
      return { middle: [0, 0], reach: [Math.max(this.room[0], side), Math.max(this.room[1], side)] };
    }
    const edges: [number[], number[]] = [[], []];
    const include = (place: Point, radius: number): void =>
      edges.forEach((it, axis) => it.push(place[axis] - radius, place[axis] + radius));
    for (const { home, name } of actors) if (!name) include(home, BODY / 2);
    for (let sample = 0; sample < trace.samples; sample += Math.ceil(trace.samples / MOST_SAMPLES)) {
      for (let place = 0; place < Math.min(trace.actors.length, MOST_ACTORS); ++place) {
        include(pose.traced(trace, place, sample).place, pose.radius);
      }
    }
    const [across, down] = edges.map(rangeOf).map(([low, high]) => (low <= high ? [low, high] : [0, 0]));
    return {
      middle: [(across[0] + across[1]) / 2, (down[0] + down[1]) / 2],
      reach: [Math.max(this.room[0], (across[1] - across[0]) / 2), Math.max(this.room[1], (down[1] - down[0]) / 2)],
    };
  }
}
