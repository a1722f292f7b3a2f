// What both entry points export.

import type { Paths } from "./values.js";

export { type ErrorCode, TweenError } from "./error.js";
export type { TweenEvent } from "./listeners.js";
export type { Listener, Outcome, Playback, PlaybackInfo, State } from "./playback.js";
export type { Diagnostic, Field, Parameter, Program, Timeline } from "./program.js";
export type { Casualty } from "./saving.js";
export type { Runtime } from "./tween.js";
export type {
  Argument,
  Clock,
  Ease,
  Paths,
  PlayManyOptions,
  PlayOptions,
  SpringOptions,
  Target,
  TimerOptions,
  ToOptions,
} from "./values.js";
export type { Goal } from "./variables.js";
export type { Crowd, Group, Interpolator, Vm, VmOptions } from "./vm.js";

/** Where a PixiJS container keeps the prelude's fields. */
export const pixiPaths: Paths = { "Transform.scaleX": "scale.x", "Transform.scaleY": "scale.y", "Color.a": "alpha" };

/** Where a three.js object keeps them. */
export const threePaths: Paths = {
  "Transform3D.x": "position.x",
  "Transform3D.y": "position.y",
  "Transform3D.z": "position.z",
  "Transform3D.qx": "quaternion.x",
  "Transform3D.qy": "quaternion.y",
  "Transform3D.qz": "quaternion.z",
  "Transform3D.qw": "quaternion.w",
  "Transform3D.scaleX": "scale.x",
  "Transform3D.scaleY": "scale.y",
  "Transform3D.scaleZ": "scale.z",
  "Color.r": "material.color.r",
  "Color.g": "material.color.g",
  "Color.b": "material.color.b",
  "Color.a": "material.opacity",
};
