// Keeps the player's show in step with the files and with what the user has chosen.

import type { PlayOptions, Timeline } from "tween-vm/runtime";

import { keep, kept } from "./files/storage.js";
import type { Workspace } from "./files/workspace.js";
import { type Build, build, recover, sheetOf, tween } from "./show/build.js";
import { LiveShow } from "./show/live.js";
import type { Player } from "./show/player.js";
import { Rig } from "./show/rig.js";
import { cueOf, periodOf, planOf, type Setup, setupFrom, timelineOf } from "./show/setup.js";
import type { Point } from "./show/show.js";
import type { Cue } from "./show/troupe.js";
import { latest, messageOf, Signal } from "./support.js";
import type { Sheet } from "./tools/protocol.js";

/** Beyond these, one call of the VM could keep the page for seconds. */
const MOST_TWEENS = 100_000;
const MOST_TWEENS_IN_ALL = 2_000_000;
const MOST_PLAYS = 100;
const MOST_PLAYBACKS = 40_000;

export class Production {
  /** The file that plays, or "". */
  path = "";
  setup: Setup = setupFrom({});
  /** Of that file: the last build, and the last without errors. */
  checked?: Build;
  good?: Build;
  /** Those of the show. */
  timeline?: Timeline;
  sheet?: Sheet;
  /** Why the show is not what was asked for, or "". */
  trouble = "";
  /** What has been played on top. Unless they repeat, they go when the show begins again. */
  interruptions: { timeline: string; at: number; options: PlayOptions }[] = [];
  repeatsInterruptions = false;
  /** The imported model's, and the path of its source. */
  character?: { path: string; rig: Rig };

  readonly built = new Signal();
  readonly staged = new Signal();

  /** The interruptions that the show has. */
  private accepted: Production["interruptions"] = [];
  pointer: Point = [140, -70];
  /** What the next show needs: to begin at 0, or to replay since its past has changed. */
  private need: "nothing" | "replay" | "restart" = "restart";

  constructor(
    private readonly workspace: Workspace,
    private readonly player: Player,
  ) {
    workspace.edited.on((path) => {
      if (this.uses(path)) this.rebuild();
    });
    // A file that the playing one imports is edited for that one's sake.
    workspace.rearranged.on(() => {
      const { current, tabs } = workspace;
      const isForIt = this.uses(current) || (!workspace.isEditable(current) && current !== this.character?.path);
      if (!isForIt || !tabs.includes(this.path)) this.play(current);
    });
    player.rewinding.on(() => {
      if (!this.repeatsInterruptions && this.interruptions.length > 0) this.clearInterruptions("restart");
    });
    player.failed.on((error) => void this.fail(error));
  }

  get rig(): Rig | undefined {
    return this.character?.path === this.path ? this.character.rig : undefined;
  }

  /** With `setup`, in place of what was last chosen for that file. */
  play(path: string, setup?: unknown): void {
    if (path === this.path && !setup) return;
    Object.assign(this, { path, checked: undefined, good: undefined, interruptions: [], need: "restart" });
    keep("playing", path);
    this.setup = setupFrom(setup ?? kept(`setup:${path}`));
    if (setup) keep(`setup:${path}`, this.setup);
    this.rebuild();
  }

  choose(changes: Partial<Setup>): void {
    const isOtherTimeline = changes.timeline !== undefined;
    if (isOtherTimeline) this.rig?.pick(changes.timeline ?? "", this.player.time, this.setup.fade);
    this.setup = setupFrom({ ...this.setup, ...changes });
    keep(`setup:${this.path}`, this.setup);
    if (isOtherTimeline) {
      this.clearInterruptions("restart");
      this.player.set({ isPlaying: true });
    } else {
      this.refresh("replay");
    }
  }

  interrupt(timeline: string, options: PlayOptions): void {
    const at = this.player.time;
    this.interruptions = [...this.interruptions, { timeline, at, options }].sort((a, b) => a.at - b.at);
    this.player.set({ isPlaying: true });
    this.refresh("nothing");
  }

  clearInterruptions(need: "replay" | "restart" = "replay"): void {
    this.interruptions = [];
    this.refresh(need);
  }

  movePointer(to: Point): void {
    this.pointer = to;
    if (this.player.show instanceof LiveShow) this.player.show.movePointer(to);
  }

  refresh(need: Production["need"]): void {
    if (this.need !== "restart" && need !== "nothing") this.need = need;
    this.restage();
  }

  private uses(path: string): boolean {
    return path === this.path || [this.checked, this.good].some((it) => it?.imports.includes(path));
  }

  private readonly rebuild = latest(async () => {
    const { path, workspace } = this;
    const checked = workspace.textOf(path) === undefined ? undefined : await build(workspace.sourceOf(path));
    if (path !== this.path) return;
    this.checked = checked;
    const isGood = checked?.program ?? checked?.film;
    if (isGood || !checked) this.good = checked;
    this.built.fire();
    if (isGood || !this.good) this.restage();
  });

  private readonly restage = latest(async () => {
    const { good, player } = this;
    try {
      const timeline =
        good?.program &&
        (this.rig && !this.setup.timeline ? Rig.clipsOf(good.program).at(0) : timelineOf(good.program, this.setup));
      if (good && timeline) {
        if (!(await this.stage(good, timeline))) return;
      } else {
        good?.film?.goTo(this.need === "restart" ? 0 : Math.min(player.time, good.film.span));
        Object.assign(this, { timeline, sheet: good?.film?.sheet, need: good ? "nothing" : "restart" });
        player.present(good?.film);
      }
      this.trouble = "";
      this.staged.fire();
    } catch (error) {
      await this.fail(error);
    }
  });

  /** False if something else has been chosen meanwhile. */
  private async stage(good: Build, timeline: Timeline): Promise<boolean> {
    const { program } = timeline;
    const { player, rig, setup, interruptions } = this;
    const cues = [cueOf(setup, timeline, 0, { prime: setup.count > 1 })];
    for (const it of interruptions) {
      const other = program.timelines.find(({ name }) => name === it.timeline);
      if (other) cues.push(cueOf(setup, other, it.at, it.options));
    }
    const layOut = (it: Cue): Promise<Sheet | undefined> => sheetOf(good, program.timeline(it.timeline), it);
    // A model's source is megabytes, and a clip must not wait for its sheet.
    const sheets = rig ? [timeline === this.timeline ? this.sheet : undefined] : await Promise.all(cues.map(layOut));
    if (rig)
      layOut(cues[0]).then(
        (it) => this.showSheet(timeline, it),
        (error: unknown) => this.fail(error),
      );
    // A slider that keeps moving must still be seen to.
    if (good.path !== this.path || setup.timeline !== this.setup.timeline) return false;

    // The inspector must show it even if it cannot be played, since another argument may mend that.
    if (this.need === "restart") player.present(undefined);
    Object.assign(this, { timeline, sheet: sheets[0] });
    if (!rig) this.check(cues, sheets);
    const plan = rig ? rig.planOf(program, timeline.name, setup) : planOf(program, setup, cues);
    // New code is played from the beginning, unless the past has had the pointer in it and cannot be played again.
    const { show } = player;
    const goesOn =
      this.need === "nothing" && show instanceof LiveShow && (show.tracksPointer || show.plan.program === program);
    const period = rig ? timeline.length || 1 : periodOf(timeline, sheets[0]);
    player.present(new LiveShow(tween, plan, period, player.time, this.pointer, goesOn ? show : undefined));
    this.accepted = interruptions;
    if (setup === this.setup) this.need = "nothing";
    else if (this.need === "restart") this.need = "replay";
    return true;
  }

  private showSheet(timeline: Timeline, sheet: Sheet | undefined): void {
    if (timeline === this.timeline) this.sheet = sheet;
    this.staged.fire();
  }

  private check(cues: readonly Cue[], sheets: readonly (Sheet | undefined)[]): void {
    const { count } = this.setup;
    const most = Math.min(MOST_PLAYS, Math.floor(MOST_PLAYBACKS / count)) - 1;
    if (cues.length - 1 > most)
      throw new Error(`for this crowd the studio keeps at most ${most} plays on top. Clear them`);
    sheets.forEach((sheet, i) => {
      const { tweens = 0 } = sheet ?? {};
      const about = `'${cues[i].timeline}' has ${tweens.toLocaleString("en")} tweens`;
      if (tweens > MOST_TWEENS) throw new Error(`${about}, and the studio plays at most 100,000`);
      if (tweens * count <= MOST_TWEENS_IN_ALL) return;
      throw new Error(
        `${about}, so the studio plays it on at most ${Math.floor(MOST_TWEENS_IN_ALL / tweens)} entities`,
      );
    });
  }

  private async fail(error: unknown): Promise<void> {
    this.trouble = messageOf(error);
    // One that is refused would be refused in every later show too.
    const keepsOld = this.interruptions.length > this.accepted.length;
    this.interruptions = keepsOld ? this.accepted : [];
    if (await recover(error)) {
      this.trouble = "it needs more memory than a page can have. Edit the file to try again";
      this.good = this.player.show = undefined;
      this.player.set({});
    }
    this.staged.fire();
  }
}
