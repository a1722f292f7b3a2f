/** In the order of the C++ `ErrorCode`, which begins at 1. @internal */
export const VM_CODES = [
  "invalidArgument",
  "invalidData",
  "newerVersion",
  "notFound",
  "unbound",
  "staleHandle",
  "deadEntity",
  "notAllowed",
  "limit",
] as const;

/** After "outOfMemory", nothing that came from the same `init` can be used. */
export type ErrorCode =
  | "invalidArgument"
  | "invalidData"
  | "newerVersion"
  | "notFound"
  | "unbound"
  | "staleHandle"
  | "deadEntity"
  | "notAllowed"
  | "limit"
  | "compile"
  | "outOfMemory";

/** Why a call failed. A call that fails has changed nothing. */
export class TweenError extends Error {
  override name = "TweenError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** @internal */
export function refuse(message: string): never {
  throw new TweenError("invalidArgument", message);
}
