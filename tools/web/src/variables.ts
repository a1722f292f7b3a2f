// The numbers that `to` and `spring` move. Each is copied to and from a double, which the VM has as a variable.

import type { Core } from "./core.js";
import { refuse } from "./error.js";
import { holderOf } from "./shape.js";
import { number } from "./values.js";

/** Where numbers are to go: `{ x: 10 }`, `{ scale: { x: 2 } }` or `{ "scale.x": 2 }`. */
export interface Goal {
  readonly [key: string]: number | Goal;
}

type Holder = Record<string, unknown>;

/** @internal */
export interface Cell {
  readonly holder: Holder;
  readonly key: string;
  readonly address: number;
  /** What the double held when it last agreed with the object. */
  given: number;
  uses: number;
}

/** @internal */
export interface Aim {
  holder: Holder;
  key: string;
  value: number;
}

/** The goal's numbers, each with its place in the target. @internal */
export function aimsOf(target: object, goal: Goal, before: string[] = []): Aim[] {
  return Object.entries(goal).flatMap(([name, value]) => {
    const path = [...before, ...name.split(".")];
    const [holder, key, shown] = [holderOf(target, path), path[path.length - 1], `'${path.join(".")}'`];
    if (value && typeof value === "object") {
      return path.length < 32 ? aimsOf(target, value, path) : refuse("the goal contains itself");
    }
    if (!holder || !(key in holder)) refuse(`the target has no ${shown}`);
    if (!Number.isFinite(number(`the target's ${shown}`, holder[key]) + number(`the goal's ${shown}`, value))) {
      refuse(`${shown} must be finite`);
    }
    return { holder, key, value };
  });
}

/** @internal */
export class Variables {
  private readonly byHolder = new Map<object, Map<string, Cell>>();
  private readonly cells = new Set<Cell>();

  constructor(private readonly core: Core) {}

  /** With one more use. */
  take({ holder, key }: Aim): Cell {
    const known = this.byHolder.get(holder) ?? new Map<string, Cell>();
    const cell = known.get(key) ?? { holder, key, address: this.core.allocate(8), given: 0, uses: 0 };
    this.byHolder.set(holder, known.set(key, cell));
    this.cells.add(cell);
    ++cell.uses;
    this.exchange([cell]);
    return cell;
  }

  release(cell: Cell): void {
    if (--cell.uses > 0) return;
    const known = this.byHolder.get(cell.holder);
    if (known?.delete(cell.key) && known.size === 0) this.byHolder.delete(cell.holder);
    this.cells.delete(cell);
    this.core.free(cell.address);
  }

  /** As a Shape's copier does. */
  exchange(cells: Iterable<Cell> = this.cells, reads = true): void {
    const { machine } = this.core;
    for (const cell of cells) {
      this.core.guard(() => {
        const now = machine.doubles[cell.address / 8];
        if (now !== cell.given && !Number.isNaN(now)) {
          cell.holder[cell.key] = cell.given = now;
        } else if (reads) {
          const value = cell.holder[cell.key];
          if (typeof value === "number") machine.doubles[cell.address / 8] = cell.given = value;
        }
      });
    }
  }

  exchangeAll(reads: boolean): void {
    this.exchange(this.cells, reads);
  }
}
