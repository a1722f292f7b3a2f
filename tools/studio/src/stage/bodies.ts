// Draws actors: as shapes, letters or an image, and as cubes if they have a Transform3D.

import type { Setup } from "../show/setup.js";
import type { Actor } from "../show/show.js";
import { BODY, type Pose, project, type Vector } from "./pose.js";

export type Look = Pick<Setup, "shape" | "text" | "hasPaths" | "hasOnionSkin"> & {
  image?: ImageBitmap;
  hasCaptions?: boolean;
};
type Pen = CanvasRenderingContext2D;

/** In a larger crowd each is a few pixels, and a plain square is as good and far quicker. */
const MOST_DETAILED = 1000;

const SQUARE = new Path2D("M-12-20h24a8 8 0 018 8v24a8 8 0 01-8 8h-24a8 8 0 01-8-8v-24a8 8 0 018-8z");
const SHAPES = new Map([
  ["circle", new Path2D("M20 0a20 20 0 01-40 0 20 20 0 0140 0z")],
  ["arrow", new Path2D("M22 0l-40 18 9-18-9-18z")],
]);
/** Each anticlockwise from outside, with its light. A corner's three bits are its x, y and z. */
const FACES = [
  { corners: [1, 3, 7, 5], light: 0.65 },
  { corners: [0, 4, 6, 2], light: 0.65 },
  { corners: [2, 6, 7, 3], light: 1 },
  { corners: [0, 1, 5, 4], light: 0.5 },
  { corners: [4, 5, 7, 6], light: 0.82 },
  { corners: [0, 2, 3, 1], light: 0.82 },
];

function rotate([x, y, z]: Vector, [qx, qy, qz, qw]: number[]): Vector {
  const [tx, ty, tz] = [2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)];
  return [x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx];
}

function drawCube(pen: Pen, pose: Pose): void {
  const { solidScale, quat } = pose;
  const points = Array.from({ length: 8 }, (_, bits) =>
    project(rotate(solidScale.map((size, axis) => size * (((bits >> axis) & 1) - 0.5)) as Vector, quat)),
  );
  for (const { corners, light } of FACES) {
    const [a, b, c] = corners.map((it) => points[it]);
    if ((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])) continue;
    pen.fillStyle = pose.style(light);
    pen.beginPath();
    for (const corner of corners) pen.lineTo(...points[corner]);
    pen.fill();
  }
}

const tinted = new WeakMap<ImageBitmap, Map<string, OffscreenCanvas>>();

/** There are few enough styles to keep them all. */
function tintedImage(image: ImageBitmap, style: string): OffscreenCanvas {
  const known = tinted.get(image) ?? new Map<string, OffscreenCanvas>();
  let canvas = known.get(style);
  if (canvas) return canvas;
  tinted.set(image, known.set(style, (canvas = new OffscreenCanvas(image.width, image.height))));
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = style;
  pen.fillRect(0, 0, image.width, image.height);
  for (const operation of ["multiply", "destination-in"] as const) {
    pen.globalCompositeOperation = operation;
    pen.drawImage(image, 0, 0);
  }
  return canvas;
}

/** The pen's transform must be the camera's, and is left as the last body's. */
export function bodyDrawer(
  pen: Pen,
  look: Look,
  actors: readonly Actor[],
): (pose: Pose, actor: number, opacity: number) => void {
  const letters = Array.from(look.text || "?");
  const shape = SHAPES.get(look.shape) ?? SQUARE;
  const { a: zoom, e: left, f: top } = pen.getTransform();
  const isPlain = actors.length > MOST_DETAILED;
  const isSpelled = actors.at(1)?.name === "";
  pen.font = "700 38px system-ui, sans-serif";
  return (pose, actor, opacity) => {
    if (!pose.exists || pose.alpha === 0) return;
    const [[x, y], [sx, sy], cos, sin] = [
      pose.place,
      pose.scale,
      zoom * Math.cos(pose.rotation),
      zoom * Math.sin(pose.rotation),
    ];
    pen.setTransform(cos * sx, sin * sx, -sin * sy, cos * sy, left + x * zoom, top + y * zoom);
    pen.globalAlpha = pose.alpha * opacity;
    pen.fillStyle = pose.style();
    if (look.shape === "image" && look.image) {
      const image = tintedImage(look.image, pose.style(1, 7));
      const size = (1.4 * BODY) / Math.max(image.width, image.height);
      pen.drawImage(
        image,
        (-image.width * size) / 2,
        (-image.height * size) / 2,
        image.width * size,
        image.height * size,
      );
    } else if (look.shape === "text") {
      pen.fillText(isSpelled ? letters[actor % letters.length] : look.text, 0, 0);
    } else if (isPlain) {
      const side = pose.isSolid ? BODY * pose.solidScale[0] : BODY;
      pen.fillRect(-side / 2, -side / 2, side, side);
    } else if (pose.isSolid) {
      drawCube(pen, pose);
    } else {
      pen.fill(shape);
      // So that white shows on white.
      pen.globalAlpha *= 0.2;
      pen.stroke(shape);
    }
  };
}
