// The pages beside the stage.

import type { Program, Timeline } from "tween-vm/runtime";

import { fill, h } from "../dom.js";
import type { Workspace } from "../files/workspace.js";
import type { Production } from "../production.js";
import { Rig } from "../show/rig.js";
import { MOST_ENTITIES, type Setup } from "../show/setup.js";
import { check, field, hint, select, slider } from "./controls.js";
import { onTopControls } from "./on-top.js";
import { parameterControls } from "./parameters.js";

type Pages = Record<string, () => (HTMLElement | false)[]>;

const ADD = "Add a clip…";

export class Inspector {
  private page = "";
  /** What the controls were made for. Making them again would end a drag. */
  private key = "";

  constructor(
    private readonly parent: HTMLElement,
    private readonly workspace: Workspace,
    private readonly production: Production,
    private readonly pickImage: () => void,
  ) {
    production.staged.on(() => this.update());
    workspace.edited.on(() => this.update());
  }

  /** Call this when something else has changed the setup. */
  remake(): void {
    const pages = this.pages();
    const names = Object.keys(pages);
    const current = names.includes(this.page) ? this.page : names[0];
    const tabOf = (name: string): HTMLElement => {
      const onclick = (): void => {
        this.page = name;
        this.remake();
      };
      return h(
        "button",
        { id: `page ${name}`, className: "quiet", ariaCurrent: String(name === current), onclick },
        name,
      );
    };
    const scrolled = [...this.parent.querySelectorAll(".page, .buttons")].map((it) => it.scrollTop);
    fill(
      this.parent,
      h("nav", { ariaLabel: "Pages" }, ...names.map(tabOf)),
      h("div", { className: "page" }, ...pages[current]()),
    );
    this.parent.querySelectorAll(".page, .buttons").forEach((it, i) => (it.scrollTop = scrolled[i] ?? 0));
  }

  private update(): void {
    const { path, timeline, good } = this.production;
    const names = good?.program?.timelines.map((it) => it.name);
    const key = JSON.stringify([path, this.workspace.paths, !good, names, timeline?.name, timeline?.parameters]);
    if (key !== this.key) this.remake();
    this.key = key;
  }

  private pages(): Pages {
    const { timeline, rig, good } = this.production;
    if (good?.film)
      return {
        Scene: () => [this.filePicker(), hint("A scene says what plays on what. Edit it, or the files that it loads.")],
        Look: () => this.look(),
      };
    if (!good || !timeline)
      return { Timeline: () => [this.filePicker(), hint("A timeline's parameters appear here.")] };
    const { program } = timeline;
    if (rig) return { Clips: () => this.clips(timeline), Weights: () => this.weights(program) };
    return {
      Timeline: () => [
        this.filePicker(),
        select("Timeline", program.timelines.map((it) => it.name).reverse(), timeline.name, (it) =>
          this.production.choose({ timeline: it }),
        ),
        h("hr"),
        ...parameterControls(this.production, timeline, () => this.remake()),
        (program.externEases.length > 0 || program.fields.some((it) => it.isExtern)) &&
          hint("What is extern moves linearly here."),
      ],
      "On top": () => onTopControls(this.production, program),
      Crowd: () => this.crowd(),
      Look: () => this.look(),
    };
  }

  private filePicker(): HTMLElement {
    const { workspace, production } = this;
    const paths = new Set([production.path, production.character?.path ?? production.path, ...workspace.paths].sort());
    return select("Plays", [...paths], production.path, (path) => {
      workspace.open(path);
      production.play(path);
    });
  }

  private setter<K extends keyof Setup>(name: K): [Setup[K], (value: Setup[K]) => void] {
    return [this.production.setup[name], (value) => this.production.choose({ [name]: value })];
  }

  private crowd(): HTMLElement[] {
    const { production } = this;
    return [
      slider(
        "Entities",
        { low: 1, high: MOST_ENTITIES, step: 0.02, isLogarithmic: true, isStrict: true },
        ...this.setter("count"),
      ),
      slider("Stagger", { low: 0, high: 5, step: 0.05 }, ...this.setter("spread")),
      select("Layout", ["grid", "row", "together"], ...this.setter("layout")),
      hint("The stagger is the seconds from the first one's beginning to the last one's."),
      h(
        "button",
        { className: "aside", onclick: () => production.choose({ seed: production.setup.seed + 100 }) },
        "Draw other random numbers",
      ),
    ];
  }

  private look(): HTMLElement[] {
    const [text, setText] = this.setter("text");
    const input = h("input", { value: text, maxLength: 200, oninput: () => setText(input.value) });
    return [
      select("Shape", ["square", "circle", "arrow", "text", "image"], ...this.setter("shape")),
      field("Text", input),
      field("Image", h("button", { ariaLabel: "Choose an image", onclick: this.pickImage }, "Choose…")),
      h(
        "div",
        { className: "checks" },
        check("Paths", ...this.setter("hasPaths")),
        check("Onion skin", ...this.setter("hasOnionSkin")),
      ),
      hint("Of a text, each of a crowd is one letter. An image or a .glb model can also be dropped on the page."),
    ];
  }

  private clips(current: Timeline): HTMLElement[] {
    const buttonOf = ({ name }: Timeline): HTMLElement =>
      h(
        "button",
        {
          id: `clip ${name}`,
          ariaPressed: String(name === current.name),
          onclick: () => this.production.choose({ timeline: name }),
        },
        name,
      );
    return [
      this.filePicker(),
      slider("Crossfade", { low: 0, high: 2, step: 0.05, isStrict: true }, ...this.setter("fade")),
      h(
        "div",
        { className: "buttons tall", role: "group", ariaLabel: "Clips" },
        ...Rig.clipsOf(current.program).map(buttonOf),
      ),
    ];
  }

  private weights(program: Program): HTMLElement[] {
    const { production } = this;
    const { weights } = production.setup;
    const set = (name: string, weight: number | undefined): void => {
      const all = Object.entries({ ...production.setup.weights, [name]: weight });
      production.choose({
        weights: Object.fromEntries(all.filter((it): it is [string, number] => it[1] !== undefined)),
      });
    };
    const setAndRemake: typeof set = (...given) => {
      set(...given);
      this.remake();
    };
    const others = Rig.clipsOf(program).flatMap((it) => (Object.hasOwn(weights, it.name) ? [] : it.name));
    return [
      select("Mix in", [ADD, ...others], ADD, (it) => setAndRemake(it, 0.5)),
      ...Object.entries(weights).flatMap(([name, weight]) => [
        slider(name, { low: 0, high: 1, step: 0.01 }, weight, (it) => set(name, it)),
        h(
          "button",
          { className: "aside", ariaLabel: `Remove ${name}`, onclick: () => setAndRemake(name, undefined) },
          "Remove",
        ),
      ]),
      hint("Each is mixed over the clip that is playing, and over those above it here."),
    ];
  }
}
