// Usage: node compare.js TWEENC [MODEL...]
//
// Plays each model, and one with morph targets, through tweenc and through three.js: every clip, a blend by a weight, a
// crossfade, and the return to the rest pose. Then again with a tolerance.

import { execFileSync } from "node:child_process";
import console from "node:console";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import process from "node:process";

import { AnimationMixer, LoadingManager, LoopOnce } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

import { makeFace } from "./face.js";

const SLACK = 2e-4;
const [tweenc, ...models] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "tween-three-"));
const run = (...words) => execFileSync(tweenc, ["-q", ...words], { encoding: "utf8", maxBuffer: 1 << 28 });

// Node has none, and the loader reports its progress through a data URI with one.
globalThis.ProgressEvent ??= class {};

async function loadInThree(path) {
  const bytes = readFileSync(path);
  const withoutImages = () => ({ name: "none", loadTexture: () => Promise.resolve(null) });
  const inline = (uri) => `data:;base64,${readFileSync(join(dirname(path), uri), "base64")}`;
  const manager = new LoadingManager().setURLModifier((uri) => (uri.startsWith("data:") ? uri : inline(uri)));
  return new GLTFLoader(manager).register(withoutImages).parseAsync(new Uint8Array(bytes).buffer, "");
}

function fieldsOf(node) {
  const { position: p, quaternion: q, scale: s } = node;
  const transform = { x: p.x, y: p.y, z: p.z, qx: q.x, qy: q.y, qz: q.z, qw: q.w, scaleX: s.x, scaleY: s.y, scaleZ: s.z };
  return Object.fromEntries([
    ...Object.entries(transform).map(([name, value]) => [`Transform3D.${name}`, value]),
    ...(node.morphTargetInfluences ?? []).map((value, i) => [`Morph.w${i}`, value]),
  ]);
}

function errorOf(found, wanted) {
  const turn = ["qx", "qy", "qz", "qw"].map((name) => `Transform3D.${name}`);
  const sign = Math.sign(turn.reduce((sum, name) => sum + found[name] * wanted[name], 0));
  const errors = Object.keys(wanted).map((name) => found[name] * (turn.includes(name) ? sign : 1) - wanted[name]);
  return Math.max(...errors.map(Math.abs));
}

// Each has the lines of a scene, and for a time the clips that three.js is to mix: [index, time, weight].
function* situations(clips, play) {
  for (const [i, { length }] of clips.entries()) yield { length, lines: [play(i)], mix: (t) => [[i, t, 1]] };
  // Where one of two clips lacks a channel, three.js mixes in the rest pose and tween does not.
  const channelsOf = (i) => `${clips[i].clip.tracks.map(({ name }) => name).sort()}`;
  const long = [...clips.keys()].filter((i) => clips[i].length >= 1);
  const a = [...long].sort((i, j) => channelsOf(j).length - channelsOf(i).length)[0];
  if (a === undefined) return;
  const b = long.findLast((i) => channelsOf(i) === channelsOf(a));
  const faded = (t) => Math.min(t / 0.5, 1);
  yield { length: 1, lines: [play(a), play("rest", "fade 0.5s")], mix: (t) => [[a, t, 1 - faded(t)]] };
  if (a === b) return;
  const both = (share) => (t) => [[a, t, 1 - share(t)], [b, t, share(t)]];
  yield { length: 1, lines: [play(a), play(b, "weight 0.3", "legs")], mix: both(() => 0.3) };
  yield { length: 1, lines: [play(a), play(b, "fade 0.5s")], mix: both(faded) };
}

async function compare(path, tolerance) {
  const [source, bytecode, mapFile, scene] = ["tween", "twb", "json", "scene"].map((it) => join(folder, `model.${it}`));
  run("import", path, "--rig", "--map", mapFile, "-o", source);
  run("compile", source, "--tolerance", `${tolerance}`, "-o", bytecode);
  const map = JSON.parse(readFileSync(mapFile, "utf8"));
  const model = await loadInThree(path);
  const nodes = await Promise.all(map.parameters.map(({ node }) => model.parser.getDependency("node", node)));
  const clips = map.timelines.map(({ name, animation }) => {
    const clip = model.animations[animation];
    return { name, clip, length: clip.duration };
  });
  const joints = map.parameters.map(({ name }) => name).join(", ");
  const play = (i, options = "", on = "hero") => `0s play ${clips[i]?.name ?? i}(${joints}) on ${on} ${options}`;

  let worst = 0;
  for (const { length, lines, mix } of situations(clips, play)) {
    // Off the round moments, at which a step could go either way.
    const times = [0.013, 0.171, 0.333, 0.419, 0.587, 0.779, 0.961].map((share) => Number((share * length).toFixed(6)));
    writeFileSync(scene, ['load "model.twb"', play("rest", "", "stage"), ...lines].join("\n"));
    const { frames } = JSON.parse(run("simulate", scene, "--at", [...new Set(times)].join(), "--format", "json"));
    for (const { time, entities } of frames) {
      const mixer = new AnimationMixer(model.scene);
      for (const [i, at, weight] of mix(time)) {
        Object.assign(mixer.clipAction(clips[i].clip).setLoop(LoopOnce).play(), { time: at, weight });
      }
      mixer.update(0);
      for (const [i, { name }] of map.parameters.entries()) {
        const error = errorOf(entities[name], fieldsOf(nodes[i]));
        if (!(error <= tolerance + SLACK)) throw new Error(`${path}: ${name} is off by ${error} at ${time}s of\n${lines}`);
        worst = Math.max(worst, error);
      }
      mixer.stopAllAction();
    }
  }
  console.log(`${basename(path)}: ${clips.length} clips, tolerance ${tolerance}, largest error ${worst.toPrecision(2)}`);
}

try {
  const face = join(folder, "face.gltf");
  writeFileSync(face, makeFace());
  for (const path of [face, ...models]) {
    for (const tolerance of [0, 0.001]) await compare(path, tolerance);
  }
} finally {
  rmSync(folder, { recursive: true });
}
