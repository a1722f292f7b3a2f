// An actor's fields as a place, a size and a colour on the stage.

import type { Point, Show, Trace } from "../show/show.js";
import { PIXELS_PER_UNIT } from "../show/troupe.js";
import { clamp } from "../support.js";

export type Vector = [number, number, number];

/** Across, in the timeline's units. */
export const BODY = 40;

/** From a little above and to the right, with y up. */
export function project([x, y, z]: Vector): Point {
  return [(0.94 * x - 0.34 * z) * PIXELS_PER_UNIT, (0.12 * x - 0.94 * y + 0.32 * z) * PIXELS_PER_UNIT];
}

/** One serves for every actor in turn. */
export class Pose {
  private values: Float32Array = new Float32Array();
  private start = 0;
  private home: Point = [0, 0];
  private readonly flat: number[];
  private readonly solid: number[];
  private readonly color: number[];
  readonly isSolid: boolean;

  constructor(private readonly show: Show) {
    const columns = (component: string, names: string): number[] =>
      names.split(" ").map((it) => show.fields.indexOf(`${component}.${it}`));
    this.flat = columns("Transform", "x y rotation scaleX scaleY");
    this.solid = columns("Transform3D", "x y z scaleX scaleY scaleZ qx qy qz qw");
    this.color = columns("Color", "r g b a");
    this.isSolid = [...show.driven].some((it) => it.startsWith("Transform3D."));
  }

  now(actor: number): this {
    return this.at(this.show.values, actor, actor);
  }

  traced({ actors, values }: Trace, place: number, sample: number): this {
    return this.at(values, sample * actors.length + place, actors[place]);
  }

  get exists(): boolean {
    return !Number.isNaN(this.values[this.start]);
  }

  get place(): Point {
    const [x, y] = this.isSolid ? project(this.vector(0, 0)) : [0, 0];
    return [this.home[0] + x + this.get(this.flat[0], 0), this.home[1] + y + this.get(this.flat[1], 0)];
  }

  get rotation(): number {
    return this.get(this.flat[2], 0);
  }

  get scale(): Point {
    return [this.get(this.flat[3], 1), this.get(this.flat[4], 1)];
  }

  get solidScale(): Vector {
    return this.vector(3, 1);
  }

  get quat(): number[] {
    return [...this.vector(6, 0), this.get(this.solid[9], 1)];
  }

  get radius(): number {
    return 0.72 * BODY * Math.max(...(this.isSolid ? this.solidScale : this.scale).map(Math.abs));
  }

  get alpha(): number {
    return clamp(this.get(this.color[3], 1), 0, 1);
  }

  style(light = 1, levels = 255): string {
    const part = (i: number): number =>
      Math.round((Math.round(clamp(this.get(this.color[i], 1), 0, 1) * light * levels) * 255) / levels);
    return `rgb(${part(0)},${part(1)},${part(2)})`;
  }

  private at(values: Float32Array, row: number, actor: number): this {
    this.values = values;
    this.start = row * this.show.fields.length;
    this.home = this.show.actors[actor].home;
    return this;
  }

  private get(column: number, usual: number): number {
    return column < 0 ? usual : this.values[this.start + column];
  }

  private vector(first: number, usual: number): Vector {
    return [
      this.get(this.solid[first], usual),
      this.get(this.solid[first + 1], usual),
      this.get(this.solid[first + 2], usual),
    ];
  }
}
