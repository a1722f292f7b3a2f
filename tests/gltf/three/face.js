// A small model with what the sample models lack: morph targets, in each interpolation, and a rest pose for them.

import { Buffer } from "node:buffer";

export function makeFace() {
  const bytes = [];
  const model = { asset: { version: "2.0" }, accessors: [], bufferViews: [], scene: 0, scenes: [{ nodes: [0] }] };
  const accessor = (numbers, type, more = {}) => {
    const byteOffset = 4 * bytes.length;
    bytes.push(...numbers);
    const bufferView = model.bufferViews.push({ buffer: 0, byteOffset, byteLength: 4 * numbers.length }) - 1;
    const count = numbers.length / { SCALAR: 1, VEC3: 3, VEC4: 4 }[type];
    return model.accessors.push({ bufferView, componentType: 5126, count, type, ...more }) - 1;
  };
  const wave = (count, phase) => Array.from({ length: count }, (_, i) => Math.sin(phase + 1.7 * i));
  const triangle = () => ({ POSITION: accessor(wave(9, 0), "VEC3", { min: [-1, -1, -1], max: [1, 1, 1] }) });
  const targets = [triangle(), triangle(), triangle()];
  model.meshes = [{ primitives: [{ attributes: triangle(), targets }], weights: [0.2, 0, 0.7] }];
  model.nodes = [
    { name: "Head", children: [1], translation: [0, 1.5, 0], rotation: [0, 0.6, 0, 0.8] },
    { name: "Face.001", mesh: 0 },
  ];

  const times = [0, 0.3, 0.45, 0.9, 1.2];
  model.animations = ["LINEAR", "CUBICSPLINE", "STEP"].map((interpolation, index) => {
    const input = accessor(times, "SCALAR", { min: [0], max: [1.2] });
    const weights = wave(times.length * targets.length * (interpolation === "CUBICSPLINE" ? 3 : 1), index);
    const turns = wave(times.length, index).flatMap((half) => [Math.sin(half), 0, 0, Math.cos(half)]);
    return {
      name: `mood ${index}`,
      samplers: [
        { input, output: accessor(weights, "SCALAR"), interpolation },
        { input, output: accessor(turns, "VEC4") },
      ],
      channels: [
        { sampler: 0, target: { node: 1, path: "weights" } },
        { sampler: 1, target: { node: 0, path: "rotation" } },
      ],
    };
  });
  const data = Buffer.from(new Float32Array(bytes).buffer);
  model.buffers = [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString("base64")}` }];
  return JSON.stringify(model);
}
