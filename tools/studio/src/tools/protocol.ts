// The compiler's tools, which ../../native defines. Each takes and gives JSON, and some bytes beside it.

/** Texts, by path. */
export type Files = Readonly<Record<string, string>>;

export interface Source {
  path: string;
  files: Files;
}

/** In UTF-16 units, as strings are. */
export interface Range {
  from: number;
  to: number;
}

/** From 1, in code points. */
export interface Position {
  line: number;
  column: number;
}

export interface Diagnostic extends Position {
  severity: "error" | "warning";
  file: string;
  length: number;
  message: string;
  fix: string;
  replacement: string | null;
}

export interface Checked {
  diagnostics: Diagnostic[];
  /** The files that it read or tried to, directly or not. */
  imports: string[];
}

export interface Word {
  name: string;
  kind: string;
  signature: string;
  description: string;
}

// <tween/sheet.hpp> describes these. A time that never comes is null.

export interface Segment {
  begin: number;
  end: number | null;
  time: Range | null;
  ease: Range | null;
}

export interface Bar {
  word: string;
  name: string;
  text: Range | null;
  begin: number;
  end: number | null;
  rows: number[];
  segments: Segment[];
  after: Range | null;
  length: Range | null;
  isSpring: boolean;
  isOverlay: boolean;
}

export interface Row {
  property: string;
  entity: string;
  fields: string[];
}

export interface Sheet {
  file: string;
  text: string;
  rows: Row[];
  /** Those of the first statements. */
  bars: Bar[];
  statements: number;
  tweens: number;
}

/** Its bytes are floats: frame by frame, entity by entity, field by field; NaN for an entity that does not exist. */
export interface Recording {
  entities: string[];
  fields: string[];
  events: { time: number; name: string; entity: number }[];
  length: number;
  /** Frames a second. */
  rate: number;
  isWhole: boolean;
}

export interface Joint {
  name: string;
  node?: number;
  material?: number;
}

/** Each one's request and reply. */
export interface Protocol {
  /** Takes a file's bytes. */
  decode: [object, string];
  highlight: [Source & Range, (Range & { style: string })[]];
  complete: [Source & Position, Word[]];
  lookUp: [Source & Position, Word | null];
  format: [Source, string | null];
  sheet: [Source & { timeline: string; arguments: Record<string, readonly number[]> }, Sheet | null];
  /** Gives the bytecode, or no bytes. */
  build: [Source, Checked];
  /** Takes the bytecode. */
  header: [{ path: string }, string];
  record: [Source, Checked & { recording: Recording | null }];
  /** Takes a glTF model. */
  importModel: [object, { source: string; warnings: string[]; map: { parameters: Joint[] } }];
}

export interface Request {
  name: keyof Protocol;
  json: unknown;
  bytes: Uint8Array;
}

export type Answer = { json: unknown; bytes: Uint8Array<ArrayBuffer> } | { error: string; isFatal: boolean };
