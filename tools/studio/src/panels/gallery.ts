// The examples and the standard library, each playing the very copy that a click opens.

import { h } from "../dom.js";
import type { Shared } from "../files/link.js";
import { stemOf } from "../files/workspace.js";
import { attempt, showDialog } from "../notices.js";
import { build, sheetOf, tween } from "../show/build.js";
import { LiveShow } from "../show/live.js";
import { REST } from "../show/player.js";
import { cueOf, periodOf, planOf, setupFrom, timelineOf } from "../show/setup.js";
import type { Show } from "../show/show.js";
import { makeGauges } from "../stage/gauges.js";
import { Painter } from "../stage/painter.js";
import starter from "../starter.tween?raw";

interface Card extends Shared {
  title: string;
  about: string;
}

const byName = (files: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path.replace(/.*\//, ""), text.replaceAll("\r", "")]),
  );
const EXAMPLES = byName(
  import.meta.glob("../../../../examples/*.{tween,scene}", { query: "?raw", import: "default", eager: true }),
);
const LIBRARY = byName(
  import.meta.glob("../../../../stdlib/std/*.tween", { query: "?raw", import: "default", eager: true }),
);

export const STARTER: Shared = {
  path: "bloom.tween",
  files: { "bloom.tween": starter.replaceAll("\r", "") },
  setup: { timeline: "bloom", count: 12, layout: "together", spread: 0.3 },
};

/** The first sentence of the first comment. */
function aboutOf(text: string): string {
  const comment = /(^\/\/.*\n)+/m.exec(text)?.[0] ?? "";
  return comment
    .replace(/\s*\/\/\s*|\s+$/g, " ")
    .replaceAll("`", "")
    .trim()
    .replace(/(?<=\.) .*/, "");
}

function exampleCards(): Card[] {
  const cards = Object.keys(EXAMPLES)
    .filter((it) => it.endsWith(".tween"))
    .map((source): Card => {
      const scene = source.replace(/tween$/, "scene");
      const paths = scene in EXAMPLES ? [scene, source] : [source];
      const files = Object.fromEntries(paths.map((it) => [it, EXAMPLES[it]]));
      return {
        title: stemOf(source),
        about: aboutOf(EXAMPLES[source]) || aboutOf(files[paths[0]]),
        path: paths[0],
        files,
        setup: {},
      };
    });
  return [{ ...STARTER, title: "bloom", about: "A crowd, with parameters to try." }, ...cards];
}

function libraryCards(name: string, text: string): Card[] {
  return [...text.matchAll(/(?:^\/\/.*\n)*^(?:ease (\w+).*|timeline (\w+)[^]*?^\})/gm)].map((found) => {
    const [declaration, ease, timeline] = found as unknown as [string, string | undefined, string];
    const title = ease ?? timeline;
    // One that undoes another is seen only after it.
    const undone = /after .*`(\w+)`/.exec(declaration)?.[1];
    const parts = [
      (undone ?? /^\s*run /m.test(declaration)) && `import "std/${name}"`,
      declaration,
      undone && `timeline both {\n  run ${undone}\n  step 0.3s\n  run ${timeline}\n}`,
      ease && `timeline move {\n  to translateX 200 from 0 over 1s ${ease}\n}`,
    ];
    const path = `${title}.tween`;
    const setup = /\bindex\b|run .*random/.test(declaration) ? { count: 10, layout: "together", spread: 0 } : {};
    return {
      title,
      about: aboutOf(declaration),
      path,
      files: { [path]: `${parts.filter(Boolean).join("\n\n")}\n` },
      setup,
    };
  });
}

async function showOf(card: Card): Promise<Show> {
  const built = await build({ path: card.path, files: card.files });
  const setup = setupFrom(card.setup);
  const timeline = built.program && timelineOf(built.program, setup);
  if (built.film) return built.film;
  if (!timeline) throw new Error(built.diagnostics.at(0)?.message);
  const cue = cueOf(setup, timeline, 0, { prime: setup.count > 1 });
  const period = periodOf(timeline, await sheetOf(built, timeline, cue));
  return new LiveShow(tween, planOf(timeline.program, setup, [cue]), period, 0, [50, -20]);
}

export function showGallery(open: (shared: Shared) => void): void {
  const inSight = new Map<Element, Card>();
  const cardOf = new Map<Element, Card>();
  const players = new Map<Card, ((seconds: number) => void) | undefined>();
  const shows: Show[] = [];

  const start = async (element: Element, card: Card): Promise<void> => {
    players.set(card, undefined);
    const show = await showOf(card);
    shows.push(show);
    const painter = new Painter(element.querySelector("canvas") as HTMLCanvasElement, [75, 48]);
    const updateGauges = makeGauges(element.querySelector(".gauges") as HTMLElement, show);
    players.set(card, (seconds) => {
      const time = seconds % (show.span + REST);
      if (show instanceof LiveShow) show.movePointer([50 * Math.cos(2 * seconds), 30 * Math.sin(3 * seconds)]);
      show.goTo(show.isEndless ? seconds : Math.min(time, show.span));
      painter.draw(show, { shape: "square", text: "", hasPaths: false, hasOnionSkin: false });
      updateGauges();
    });
  };
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const card = cardOf.get(target) as Card;
      if (isIntersecting) inSight.set(target, card);
      else inSight.delete(target);
      if (isIntersecting && !players.has(card)) attempt(`play ${card.title}`, () => start(target, card));
    }
  });

  const elementOf = (card: Card): HTMLElement => {
    const onclick = (): void => {
      dialog.close();
      open(card);
    };
    const picture = h("div", { ariaHidden: "true" }, h("canvas"), h("div", { className: "gauges" }));
    const element = h(
      "button",
      { className: "card", title: card.about, onclick },
      picture,
      h("b", {}, card.title),
      h("span", {}, card.about),
    );
    cardOf.set(element, card);
    watcher.observe(element);
    return element;
  };
  const sections = [
    ["Examples", exampleCards()] as const,
    ...Object.entries(LIBRARY)
      .reverse()
      .map(([file, text]) => [`std/${stemOf(file)}`, libraryCards(stemOf(file), text)] as const),
  ].map(([title, cards]) =>
    h("section", { ariaLabel: title }, h("h3", {}, title), h("div", {}, ...cards.map(elementOf))),
  );
  const dialog = showDialog("Gallery", "gallery", h("div", {}, h("p", {}, "A click opens a copy."), ...sections));

  const began = performance.now();
  const onFrame = (): void => {
    if (!dialog.open) {
      watcher.disconnect();
      for (const show of shows) show.dispose();
      return;
    }
    requestAnimationFrame(onFrame);
    for (const card of inSight.values()) players.get(card)?.((performance.now() - began) / 1000);
  };
  onFrame();
}
