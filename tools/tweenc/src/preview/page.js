/** @type {(id: string) => HTMLInputElement} */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @type {(selector: string) => SVGSVGElement} */
function picture(selector) {
  return /** @type {SVGSVGElement} */ (document.querySelector(selector));
}

/** @type {(list: HTMLElement, tag: string, texts: string[]) => HTMLElement} */
function addRow(list, tag, texts) {
  const row = list.appendChild(document.createElement(tag));
  row.className = 'row';
  for (const text of texts) row.appendChild(document.createElement('span')).textContent = text;
  row.children[0].className = 'quiet';
  return row;
}

/** @type {(count: number, one: string, many: string) => string} */
function counted(count, one, many) {
  return `${count} ${count === 1 ? one : many}`;
}

/** The playhead, and all that follows it. */
class Player {
  /** @param {Recording} recording */
  constructor(recording) {
    const { times, entities, events, axis } = recording;
    this.recording = recording;
    this.first = times[0];
    this.last = times[times.length - 1];
    this.time = this.first;
    this.playing = false;
    /** Seconds left of the rest between the end and the next time round. */
    this.rest = 0;
    this.stage = new Stage(picture('#stage'), recording);
    this.playhead = addShape(picture('#chart svg'), 'line', { id: 'playhead', y1: axis.y, y2: axis.y + axis.height });

    const fields = entities.flatMap((entity) => Object.entries(entity.fields).map((field) => ({ entity, field })));
    this.readouts = fields.slice(0, 200).map(({ entity, field: [name, values] }) => ({
      values,
      cell: addRow(byId('values'), 'div', [entity.name, name, '']).children[2],
    }));
    const unlisted = fields.length - this.readouts.length;
    if (unlisted > 0) addRow(byId('values'), 'div', [`and ${unlisted} more, which the curves show`, '']);
    this.eventRows = events.map((event) => {
      const row = addRow(byId('events'), 'button', [`${event.time.toFixed(3)}s`, event.name, event.entity]);
      row.addEventListener('click', () => this.stopAt(event.time));
      return row;
    });
    if (!events.length) addRow(byId('events'), 'div', ['None', '']);
    byId('summary').textContent = [
      `${Number((this.last - this.first).toFixed(3))}s`,
      counted(entities.length, 'entity', 'entities'),
      counted(events.length, 'event', 'events'),
    ].join(' · ');
    Object.assign(byId('scrub'), { min: this.first, max: this.last });
    byId('spread').checked = this.stage.isCrowded();
  }

  /** The last recorded moment that the playhead has reached. */
  moment() {
    const { times } = this.recording;
    let [low, high] = [0, times.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      [low, high] = times[middle] <= this.time + 1e-9 ? [middle, high] : [low, middle - 1];
    }
    return low;
  }

  /** @param {number} time */
  seek(time) {
    const { axis, events } = this.recording;
    this.time = Math.min(Math.max(time, this.first), this.last);
    const moment = this.moment();
    const x = axis.x + (axis.width * (this.time - this.first)) / (this.last - this.first || 1);
    this.stage.show(moment, this.time);
    setAttributes(this.playhead, { x1: x, x2: x });
    byId('scrub').value = String(this.time);
    byId('time').value = `${this.time.toFixed(3)}s`;
    for (const { values, cell } of this.readouts) cell.textContent = valueAt(values, moment)?.toFixed(3) ?? '–';
    this.eventRows.forEach((row, i) => row.classList.toggle('passed', events[i].time <= this.time + 1e-9));
  }

  /** @param {number} time */
  stopAt(time) {
    this.setPlaying(false);
    this.seek(time);
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing;
    this.rest = 0;
    byId('play').textContent = playing ? 'Pause' : 'Play';
  }

  /** Where a run begins and ends, at the chosen speed. */
  course() {
    return Number(byId('speed').value) < 0 ? [this.last, this.first] : [this.first, this.last];
  }

  toggle() {
    const [begin, end] = this.course();
    if (!this.playing && this.time === end) this.seek(begin);
    this.setPlaying(!this.playing);
  }

  /** @param {number} seconds */
  advance(seconds) {
    const [begin, end] = this.course();
    if (!this.playing) return;
    if (this.time !== end) {
      this.seek(this.time + seconds * Number(byId('speed').value));
      this.rest = 0.6;
    } else if (!byId('loop').checked) {
      this.setPlaying(false);
    } else if ((this.rest -= seconds) <= 0) {
      this.seek(begin);
    }
  }

  arrange() {
    this.stage.arrange(byId('spread').checked);
    this.seek(this.time);
  }
}

/** @param {Player} player */
function connectControls(player) {
  byId('play').addEventListener('click', () => player.toggle());
  byId('scrub').addEventListener('input', () => player.stopAt(Number(byId('scrub').value)));
  byId('spread').addEventListener('change', () => player.arrange());
  addEventListener('resize', () => player.arrange());

  const chart = picture('#chart svg');
  const scrubChart = (/** @type {PointerEvent} */ event) => {
    if (event.buttons !== 1) return;
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM()?.inverse());
    const { axis } = player.recording;
    player.stopAt(player.first + ((x - axis.x) / axis.width) * (player.last - player.first));
  };
  chart.addEventListener('pointerdown', scrubChart);
  chart.addEventListener('pointermove', scrubChart);

  addEventListener('keydown', (event) => {
    const ownsSpace = event.target instanceof Element && event.target.matches('button, select, [type=checkbox]');
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (frames) player.stopAt(player.time + frames / 60);
    else if (event.key === ' ' && !ownsSpace) player.toggle();
    else return;
    event.preventDefault();
  });
}

/**
 * A page from a file may not fetch, not even itself; but it may frame itself, and the frame may say which version it is.
 * @param {Player} player @param {string} stamp
 */
function followChanges(player, stamp) {
  const address = location.href.replace(/[?#].*/, '');
  const probe = Object.assign(document.createElement('iframe'), { hidden: true });
  document.body.append(probe);
  setInterval(() => probe.contentWindow?.location.replace(`${address}?probe=${Date.now()}`), 700);
  addEventListener('message', (message) => {
    if (message.source !== probe.contentWindow || message.data === stamp) return;
    const state = { time: String(player.time), playing: String(player.playing), speed: byId('speed').value };
    history.replaceState(null, '', `#${new URLSearchParams(state)}`);
    location.reload();
  });
}

function main() {
  const stamp = document.documentElement.dataset.stamp ?? '';
  if (location.search.startsWith('?probe=')) return parent.postMessage(stamp, '*');

  const player = new Player(JSON.parse(byId('recording').textContent ?? ''));
  const state = new URLSearchParams(location.hash.slice(1));
  const calm = matchMedia('(prefers-reduced-motion: reduce)').matches;
  byId('speed').value = state.get('speed') ?? '1';
  player.time = Number(state.get('time')) || player.first;
  player.setPlaying(state.has('time') ? state.get('playing') === 'true' : !calm);
  player.arrange();
  connectControls(player);
  if (stamp) followChanges(player, stamp);

  let before = performance.now();
  const onFrame = (/** @type {number} */ now) => {
    // A tab that was hidden goes on from where it was.
    player.advance(Math.min(Math.max(now - before, 0) / 1000, 0.1));
    before = now;
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}

main();
