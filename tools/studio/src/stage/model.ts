// A glTF model, drawn by three.js. Its own animations are never played: each number comes from the VM.

import * as three from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { threePaths } from "tween-vm/runtime";

import type { LiveShow } from "../show/live.js";
import type { Joint } from "../tools/protocol.js";

type Holder = Record<string, unknown>;

const MOST_SECONDS = 30;
/** The importer's components, and where a material keeps each. */
const COLORS: Record<string, string | undefined> = {
  Color: "color",
  Emissive: "emissive",
  Sheen: "sheenColor",
  Specular: "specularColor",
  Attenuation: "attenuationColor",
};

/** Where a node or a material keeps a field. */
function pathOf(field: string): string {
  const [component, name] = field.split(".");
  if (component === "Morph") return `morphTargetInfluences.${name.slice(1)}`;
  return component === "Transform3D"
    ? threePaths[field]
    : name === "a"
      ? "opacity"
      : `${COLORS[component] ?? ""}.${name}`;
}

let renderer: three.WebGLRenderer | undefined;

export class Model {
  readonly canvas: HTMLCanvasElement;
  private readonly renderer: three.WebGLRenderer;
  private readonly scene = new three.Scene();
  private readonly camera = new three.PerspectiveCamera(32);
  private readonly controls: OrbitControls;
  /** Those that each joint stands for: a node and the parts of its mesh, or a material's copies. */
  private readonly subjects = new Map<string, object[]>();
  private wiring?: { show: LiveShow; wires: { holder: Holder; key: string; at: number }[] };

  /** It fetches nothing: files beside the model are left out. */
  static async load(bytes: ArrayBuffer, joints: readonly Joint[], redraw: () => void): Promise<Model> {
    const manager = new three.LoadingManager().setURLModifier((url) => (/^(data|blob):/.test(url) ? url : "data:,"));
    const late = new Promise<never>((_, reject) =>
      setTimeout(reject, 1000 * MOST_SECONDS, new Error("three.js cannot read it")),
    );
    return new Model(await Promise.race([new GLTFLoader(manager).parseAsync(bytes, ""), late]), joints, redraw);
  }

  private constructor(gltf: GLTF, joints: readonly Joint[], redraw: () => void) {
    const { scene, camera } = this;
    this.renderer = renderer ??= new three.WebGLRenderer({ antialias: true, alpha: true });
    this.canvas = Object.assign(this.renderer.domElement, { role: "img", ariaLabel: "The model" });
    if (!(gltf.scene as three.Group | undefined)) throw new Error("it has no scene");
    this.findSubjects(gltf, joints);

    const box = new three.Box3().setFromObject(gltf.scene, true);
    const size = box.getSize(new three.Vector3()).length() || 1;
    const middle = box.getCenter(new three.Vector3());
    const floor = new three.GridHelper(2 * size, 16, 0x888888, 0x888888);
    floor.position.set(middle.x, box.isEmpty() ? 0 : box.min.y, middle.z);
    Object.assign(floor.material, { transparent: true, opacity: 0.3 });
    const sun = new three.DirectionalLight(0xffffff, 2.2);
    sun.position.set(1, 2, 2);
    scene.add(gltf.scene, floor, sun, new three.HemisphereLight(0xffffff, 0x666677, 1.8));

    Object.assign(camera, { near: size / 100, far: size * 100 });
    camera.position.set(0.6, 0.35, 1.45).multiplyScalar(size).add(middle);
    this.controls = new OrbitControls(camera, this.canvas);
    this.controls.target.copy(middle);
    this.controls.update();
    this.controls.addEventListener("change", redraw);
  }

  draw(show: LiveShow): void {
    if (this.wiring?.show !== show) this.wire(show);
    for (const { holder, key, at } of this.wiring?.wires ?? []) holder[key] = show.values[at];
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (
      this.canvas.width !== Math.floor(width * devicePixelRatio) ||
      this.canvas.height !== Math.floor(height * devicePixelRatio)
    ) {
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    }
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }

  dispose(): void {
    this.controls.dispose();
    this.scene.traverse((it) => {
      if (!(it instanceof three.Mesh)) return;
      const { geometry, material } = it as three.Mesh;
      for (const part of [geometry, material].flat()) part.dispose();
      for (const map of Object.values(material)) if (map instanceof three.Texture) map.dispose();
    });
  }

  private findSubjects({ scene, parser: { associations } }: GLTF, joints: readonly Joint[]): void {
    const found = new Map<string, Set<object>>();
    const add = (key: string, it: object): unknown => found.set(key, (found.get(key) ?? new Set()).add(it));
    scene.traverse((it) => {
      // A skinned mesh leaves the bounds of its rest pose.
      it.frustumCulled = false;
      const node = associations.get(it)?.nodes;
      if (node !== undefined) add(`node ${node}`, it);
      if (!(it instanceof three.Mesh)) return;
      const { material, morphTargetInfluences } = it as three.Mesh<three.BufferGeometry, three.Material>;
      add(`material ${String(associations.get(material)?.materials)}`, material);
      if (node === undefined && it.parent)
        add(`node ${String(associations.get(it.parent)?.nodes)}`, { morphTargetInfluences });
    });
    for (const { name, node, material = -1 } of joints) {
      this.subjects.set(name, [...(found.get(node === undefined ? `material ${material}` : `node ${node}`) ?? [])]);
    }
  }

  /** The rest pose has every field that any clip drives. */
  private wire(show: LiveShow): void {
    const actors = new Map(show.actors.map((it, i) => [it.name, i]));
    const wires = show.plan.program.timeline("rest").fields.flatMap(({ entity, name }) => {
      const [first, second] = pathOf(name).split(".") as [string, string?];
      const at = (actors.get(entity) ?? 0) * show.fields.length + show.fields.indexOf(name);
      return (this.subjects.get(entity) ?? []).flatMap((subject) => {
        const holder = (second ? (subject as Holder)[first] : subject) as Holder | undefined;
        return holder ? { holder, key: second ?? first, at } : [];
      });
    });
    this.wiring = { show, wires };
  }
}
