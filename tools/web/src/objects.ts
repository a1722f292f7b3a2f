// The objects that a Vm's playbacks name. Each has a row of floats, which is what the VM is bound to.

import type { Core } from "./core.js";
import { refuse } from "./error.js";
import type { Field, Timeline } from "./program.js";
import { type Column, holderOf, type Link, Shape } from "./shape.js";
import { type Paths, shown, text } from "./values.js";

/** The entity of the first row. Those below it are indices of arrays. */
export const FIRST_OBJECT = 2 ** 32;

export interface Entry {
  readonly target: object;
  readonly row: number;
  /** How many times playbacks name it. */
  uses: number;
  shape: Shape;
  /** In the shape's lists. */
  place: number;
}

export class Objects {
  private readonly byTarget = new Map<object, Entry>();
  private byRow: (Entry | undefined)[] = [];
  private freeRows: number[] = [];
  /** Those that go once no crossfade needs them. */
  private readonly unused = new Set<Entry>();

  private readonly components = new Map<string, Column[]>();
  private readonly shapes = new Map<string, Shape>();
  private readonly bare = this.shapeOf([]);
  /** What a timeline's fields last made of a shape, since a crowd asks the same over and over. */
  private readonly steps = new WeakMap<readonly Field[], { from: Shape; paths: Paths; to: Shape }>();

  private width = 0;
  private capacity = 0;
  private address = 0;
  private view = new Float32Array(0);
  private given = new Float32Array(0);

  constructor(private readonly core: Core) {}

  find(target: object): Entry | undefined {
    return this.byTarget.get(target);
  }

  at(entity: number): Entry | undefined {
    return entity < FIRST_OBJECT ? undefined : this.byRow[entity - FIRST_OBJECT];
  }

  all(): Entry[] {
    return [...this.byTarget.values()];
  }

  /** An entry that is new goes again unless a playback comes to use it. */
  entryOf(target: object): Entry {
    return (
      this.find(target) ??
      this.insert({ target, row: this.freeRows.pop() ?? this.byRow.length, uses: 0, shape: this.bare, place: 0 })
    );
  }

  use(entry: Entry, change: 1 | -1): void {
    entry.uses += change;
    if (entry.uses === 0) this.unused.add(entry);
  }

  /** Gives the entry's row these fields too. While in use it has one path for each, and refuses another to be `driven`. */
  subscribe(entry: Entry, fields: readonly Field[], paths: Paths, driven: readonly Field[] = []): void {
    const from = entry.shape;
    const shape = this.widen(from, fields, paths, (field, old) => {
      if (entry.uses === 0 || typeof holderOf(entry.target, old)?.[old[old.length - 1]] !== "number") return false;
      if (driven.some((it) => it.name === field.name))
        refuse(`${field.name} of this target is in use as '${old.join(".")}'`);
      return true;
    });
    if (shape === from) return;
    this.exchange(entry);
    this.leave(entry);
    entry.shape = shape;
    this.join(entry);
  }

  /** The shape that has these fields too. Where it has one by another path, `keeps` says whether that stays. */
  private widen(
    from: Shape,
    fields: readonly Field[],
    paths: Paths,
    keeps?: (field: Field, old: readonly string[]) => boolean,
  ): Shape {
    const step = this.steps.get(fields);
    if (step?.paths === paths && (step.from === from || step.to === from)) return step.to;
    const links = new Map(from.links.map((link) => [link.column, link]));
    let hasAsked = false;
    for (const field of fields) {
      const [column, path] = [this.columnOf(field), pathOf(field, paths)];
      const old = links.get(column)?.path ?? path;
      const differs = old.join(".") !== path.join(".");
      hasAsked ||= differs;
      if (!differs || !keeps?.(field, old)) links.set(column, { column, path });
    }
    const to = this.shapeOf([...links.values()]);
    if (!hasAsked) this.steps.set(fields, { from, paths, to });
    return to;
  }

  /**
   * Lays a component out as a user's array has it, if that has all that objects have used of it. The VM is far quicker
   * with arrays that are alike.
   */
  follow(component: string, fields: readonly string[]): void {
    const columns = this.components.get(component) ?? [];
    if (!columns.every((it) => fields.includes(it.field))) return;
    const columnOf = (field: string): Column =>
      columns.find((it) => it.field === field) ?? { component, field, defaultValue: 0, offset: -1 };
    this.components.set(component, fields.map(columnOf));
    this.layOut(this.capacity);
  }

  exchange(entry: Entry): void {
    if (this.byRow[entry.row] === entry) this.copy(entry.shape, entry.place, entry.place + 1, true);
  }

  /** With `reads`, before a tick; without, after it. */
  exchangeAll(reads: boolean): void {
    for (const shape of this.shapes.values()) this.copy(shape, 0, shape.targets.length, reads);
  }

  dropUnused(): void {
    for (const entry of this.unused) {
      if (entry.uses > 0 || this.byRow[entry.row] !== entry) this.unused.delete(entry);
      else if (!this.core.call("isFading", FIRST_OBJECT + entry.row).flag()) this.remove(entry);
    }
  }

  /** Its playbacks end as cancelled, and it is not touched again. */
  remove(entry: Entry): void {
    this.core.call("remove", FIRST_OBJECT + entry.row);
    this.leave(entry);
    this.byTarget.delete(entry.target);
    this.unused.delete(entry);
    this.byRow[entry.row] = undefined;
    this.freeRows.push(entry.row);
  }

  /** Entries for `targets[row]`, for `replace`. The VM is made ready to restore playbacks on them. */
  prepare(targets: readonly (object | undefined)[], timelines: readonly Timeline[], paths: Paths): Entry[] {
    if (targets.length === 0) return [];
    if (targets.length > this.capacity) this.layOut(targets.length);
    const shape = timelines.reduce((from, { fields }) => this.widen(from, fields, paths), this.bare);
    return targets.flatMap((target, row) => (target ? { target, row, uses: 0, shape, place: 0 } : []));
  }

  /** Has just these entries from now on, with no uses yet. */
  replace(entries: readonly Entry[]): void {
    for (const shape of this.shapes.values()) shape.targets.length = shape.starts.length = 0;
    this.byTarget.clear();
    this.unused.clear();
    this.byRow = [];
    for (const entry of entries) this.insert(entry).uses = 0;
    this.freeRows = [...this.byRow.keys()].filter((row) => !this.byRow[row]);
  }

  private insert(entry: Entry): Entry {
    if (entry.row >= this.capacity) this.layOut(Math.max(2 * entry.row, 16));
    this.byTarget.set(entry.target, entry);
    this.byRow[entry.row] = entry;
    this.unused.add(entry);
    this.join(entry);
    return entry;
  }

  private join(entry: Entry): void {
    const { shape } = entry;
    const start = entry.row * this.width;
    entry.place = shape.targets.push(entry.target) - 1;
    shape.starts.push(start);
    const rows = this.rows;
    for (const { column } of shape.links) {
      rows[start + column.offset] = this.given[start + column.offset] = column.defaultValue;
    }
    this.exchange(entry);
  }

  private leave({ shape, place }: Entry): void {
    const last = shape.targets.length - 1;
    const moved = this.byTarget.get(shape.targets[last]);
    if (moved) moved.place = place;
    shape.targets[place] = shape.targets[last];
    shape.starts[place] = shape.starts[last];
    shape.targets.length = shape.starts.length = last;
  }

  private copy(shape: Shape, begin: number, end: number, reads: boolean): void {
    if (begin === end) return;
    const isDone = this.core.guard(() => {
      shape.copier(shape, begin, end, this.rows, this.given, reads);
    });
    // An object's getter or setter has thrown, which the others must not suffer for.
    for (let i = begin; !isDone && end - begin > 1 && i < end; ++i) this.copy(shape, i, i + 1, reads);
  }

  private get rows(): Float32Array {
    if (this.view.length !== this.given.length) this.view = this.core.machine.floats(this.address, this.given.length);
    return this.view;
  }

  private shapeOf(links: Link[]): Shape {
    const key = JSON.stringify(links.map(({ column, path }) => [column.component, column.field, path]));
    const shape = this.shapes.get(key) ?? new Shape(links);
    this.shapes.set(key, shape);
    return shape;
  }

  private columnOf({ component, field, defaultValue }: Field): Column {
    const columns = this.components.get(component) ?? [];
    const known = columns.find((it) => it.field === field);
    if (known) return Object.assign(known, { defaultValue });
    const column = { component, field, defaultValue, offset: -1 };
    this.components.set(component, [...columns, column]);
    this.layOut(this.capacity);
    return column;
  }

  /** Moves the rows to new memory, with room for the columns that have no offset yet, and binds the VM to it. */
  private layOut(capacity: number): void {
    const columns = [...this.components.values()].flat();
    const width = columns.length;
    const address = this.core.allocate(4 * width * capacity);
    const [rows, given] = [this.core.machine.floats(address, width * capacity), new Float32Array(width * capacity)];
    const old = this.rows;
    columns.forEach((column, offset) => {
      for (let row = 0; column.offset >= 0 && row < this.capacity; ++row) {
        rows[row * width + offset] = old[row * this.width + column.offset];
        given[row * width + offset] = this.given[row * this.width + column.offset];
      }
      column.offset = offset;
    });
    for (const { shape, place, row } of this.byTarget.values()) shape.starts[place] = row * width;
    if (width !== this.width || capacity === this.capacity)
      for (const shape of this.shapes.values()) shape.forgetOffsets();
    this.core.free(this.address);
    Object.assign(this, { width, capacity, address, given, view: rows });

    // With no rows yet, the VM's quickest paths stay open to a user's array.
    for (const [name, fields] of capacity > 0 ? this.components : []) {
      const places = fields.flatMap((it) => [it.field, 4 * it.offset]);
      this.core.call("bind", name, FIRST_OBJECT, address, 4 * width, capacity, fields.length, ...places);
    }
  }
}

function pathOf({ name, field }: Field, paths: Paths): string[] {
  if (Object.hasOwn(paths, name)) return text(`the path of ${name}`, paths[name]).split(".");
  // An extern property of one number goes by its own name.
  return [name.includes(".") ? field : name];
}

/** Refuses a target that has something else where a number belongs. With `fills`, gives it those that it lacks. */
export function checkFields(target: object, fields: readonly Field[], paths: Paths, fills: boolean): void {
  for (const field of fields) {
    const path = pathOf(field, paths);
    const holder =
      holderOf(target, path) ?? refuse(`the target has no '${path.slice(0, -1).join(".")}', for ${field.name}`);
    const key = path[path.length - 1];
    if (holder[key] === undefined) {
      if (fills) holder[key] = field.defaultValue;
    } else if (typeof holder[key] !== "number") {
      refuse(`the target's '${path.join(".")}' must be a number, not ${shown(holder[key])}`);
    }
  }
}
