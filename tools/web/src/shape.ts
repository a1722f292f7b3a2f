// The VM plays on rows of floats, one for each object. A Shape copies between the two, for all the objects that have the
// same fields in the same places.

export interface Column {
  readonly component: string;
  readonly field: string;
  readonly defaultValue: number;
  /** In a row. */
  offset: number;
}

export interface Link {
  readonly column: Column;
  /** The keys that lead from an object to its number. */
  readonly path: readonly string[];
}

/**
 * For the objects from `begin` to `end`. `given` holds what `rows` did when they last agreed with the objects. What the
 * VM has changed since goes to the objects; with `reads`, the rest comes from them. So a number that no timeline moves
 * keeps all its digits, and its setter is left alone.
 */
type Copier = (
  shape: Shape,
  begin: number,
  end: number,
  rows: Float32Array,
  given: Float32Array,
  reads: boolean,
) => void;

type Holder = Record<string, unknown>;

/** The object in which the path's last key lies, if there is one. */
export function holderOf(target: object, path: readonly string[]): Holder | undefined {
  let holder: unknown = target;
  for (let i = 0; i < path.length - 1; ++i) holder = (holder as Holder | undefined)?.[path[i]];
  return holder === Object(holder) ? (holder as Holder) : undefined;
}

const copyByKeys: Copier = ({ links, targets, starts }, begin, end, rows, given, reads) => {
  for (let i = begin; i < end; ++i) {
    for (const { column, path } of links) {
      const holder = holderOf(targets[i], path);
      if (!holder) continue;
      const at = starts[i] + column.offset;
      if (rows[at] !== given[at] && !Number.isNaN(rows[at])) {
        holder[path[path.length - 1]] = given[at] = rows[at];
      } else if (reads) {
        const value = holder[path[path.length - 1]];
        if (typeof value === "number") given[at] = rows[at] = value;
      }
    }
  }
};

let mayCompile = true;

/** The same with the keys written out, which is several times as fast. A page's security policy may forbid it. */
function compile(links: readonly Link[]): Copier {
  const steps = links.map(({ column, path }) => {
    const keys = path.map((key) => `[${JSON.stringify(key)}]`);
    const last = keys.pop() ?? "";
    return `if ((holder = ${["target", ...keys].join("?.")}) != null) {
      const at = start + ${column.offset}, row = rows[at];
      if (row !== given[at] && row === row) holder${last} = given[at] = row;
      else if (reads && typeof (value = holder${last}) === "number") given[at] = rows[at] = value;
    }`;
  });
  const body = `"use strict";
    for (let i = begin, { targets, starts } = shape; i < end; ++i) {
      let target = targets[i], start = starts[i], holder, value;
      ${steps.join("\n")}
    }`;
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- Keys go in as JSON strings.
    if (mayCompile) return new Function("shape", "begin", "end", "rows", "given", "reads", body) as Copier;
  } catch {
    mayCompile = false;
  }
  return copyByKeys;
}

/** Below this many objects, compiling costs more than it saves. */
const MANY = 64;

export class Shape {
  readonly targets: object[] = [];
  /** Where each one's row begins. */
  readonly starts: number[] = [];
  private compiled?: Copier;

  constructor(readonly links: readonly Link[]) {}

  get copier(): Copier {
    return this.compiled ?? (this.targets.length < MANY ? copyByKeys : (this.compiled = compile(this.links)));
  }

  /** Call this when columns have moved. */
  forgetOffsets(): void {
    this.compiled = undefined;
  }
}
