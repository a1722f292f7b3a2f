/** A .glb of a red triangle, 2 high, whose tip has a joint. "Sink" lowers that by 2 in 100 s; "Hold" is a pose, at 1. */
export function skinnedModel(change = () => {}) {
  const root = { asset: { version: "2.0" }, accessors: [], bufferViews: [] };
  const parts = [];
  const accessor = (type, width, numbers, more = {}) => {
    const bytes = Buffer.from((more.componentType ? new Uint8Array(numbers) : new Float32Array(numbers)).buffer);
    const byteOffset = Buffer.concat(parts).length;
    const bufferView = root.bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length }) - 1;
    parts.push(bytes);
    return root.accessors.push({ bufferView, type, componentType: 5126, count: numbers.length / width, ...more }) - 1;
  };
  const clip = (name, times, places) => ({
    name,
    samplers: [
      { input: accessor("SCALAR", 1, times, { min: [0], max: [times.at(-1)] }), output: accessor("VEC3", 3, places) },
    ],
    channels: [{ sampler: 0, target: { node: 1, path: "translation" } }],
  });
  const attributes = {
    POSITION: accessor("VEC3", 3, [-1, 0, 0, 1, 0, 0, 0, 2, 0], { min: [-1, 0, 0], max: [1, 2, 0] }),
    JOINTS_0: accessor("VEC4", 4, [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0], { componentType: 5121 }),
    WEIGHTS_0: accessor("VEC4", 4, [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
  };
  Object.assign(root, {
    scenes: [{ nodes: [0, 2] }],
    nodes: [{ name: "Root", children: [1] }, { name: "Tip.L" }, { mesh: 0, skin: 0 }],
    skins: [{ joints: [0, 1] }],
    meshes: [{ primitives: [{ attributes, material: 0 }] }],
    materials: [{ extensions: { KHR_materials_unlit: {} }, pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } }],
    extensionsUsed: ["KHR_materials_unlit"],
    animations: [
      clip("Sink", [0, 100], [0, 0, 0, 0, -2, 0]),
      clip("Lean", [0, 100], [4, 0, 0, 4, 0, 0]),
      clip("Hold", [0], [0, -1, 0]),
    ],
  });
  const binary = Buffer.concat(parts);
  root.buffers = [{ byteLength: binary.length }];
  change(root);
  const text = JSON.stringify(root);
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const header = words(0x46546c67, 2, 28 + json.length + binary.length);
  return Buffer.concat([header, words(json.length, 0x4e4f534a), json, words(binary.length, 0x004e4942), binary]);
}
