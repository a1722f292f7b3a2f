'use strict';

/**
 * A field has a value for each moment, null while its entity does not exist; or one value for them all. `gauges`
 * names fields that its body does not show.
 * @typedef {{name: string, gauges: string[], fields: Record<string, (number | null)[]>}} Entity
 * @typedef {{time: number, name: string, entity: string}} SceneEvent
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{times: number[], entities: Entity[], events: SceneEvent[], axis: Box}} Recording
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number]} Vector
 */

const TONES = ['#60a5fa', '#fb7185', '#34d399', '#fbbf24', '#c084fc', '#22d3ee', '#f472b6', '#a3e635'];
/** A flat body is this many units across, and a cube's one unit is drawn as large. */
const BODY = 40;

/** @type {(parent: Element, name: string, attributes?: Record<string, string | number>) => SVGElement} */
function addShape(parent, name, attributes = {}) {
  return setAttributes(parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', name)), attributes);
}

/** @type {(shape: SVGElement, attributes: Record<string, string | number>) => SVGElement} */
function setAttributes(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return shape;
}

/** @type {(values: (number | null)[], moment: number) => number | null} */
function valueAt(values, moment) {
  return values[Math.min(moment, values.length - 1)];
}

/** @type {(point: Vector, rotation: number[]) => Vector} */
function rotate([x, y, z], [qx, qy, qz, qw]) {
  const [tx, ty, tz] = [2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)];
  return [x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx];
}

/**
 * Seen from the front, a little above and to the right, with y up.
 * @type {(point: Vector) => Point}
 */
function project([x, y, z]) {
  return [(0.866 * x - 0.5 * z) * BODY, (0.211 * x - 0.906 * y + 0.366 * z) * BODY];
}

/** Each anticlockwise, seen from outside; a corner's three bits are its x, y and z. */
const CUBE_FACES = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
const FACE_LIGHT = [0.65, 0.65, 1, 0.5, 0.82, 0.82];

/** One entity on the stage: a tile, or a cube if it has a Transform3D, with a gauge for each field of its own. */
class Actor {
  /** @param {Entity} entity @param {number} index @param {number} moments */
  constructor(entity, index, moments) {
    this.entity = entity;
    this.tone = TONES[index % TONES.length];
    const names = Object.keys(entity.fields);
    this.solid = names.some((name) => /^Transform3D\.(q?[xyz]|qw|scale[XYZ])$/.test(name));
    this.tinted = names.some((name) => /^Color\.[rgb]$/.test(name));
    this.hasBody = names.some((name) => /^(Transform|Transform3D|Color)\./.test(name));
    this.gaugeFields = entity.gauges;
    const stride = Math.ceil(moments / 600);
    /** @type {{place: Point, radius: number}[]} */
    this.poses = [];
    for (let moment = 0; moment < moments + stride - 1; moment += stride) {
      if (this.exists(moment)) this.poses.push({ place: this.place(moment), radius: this.radius(moment) });
    }
  }

  /** @param {number} moment */
  exists(moment) {
    return Object.values(this.entity.fields).some((values) => valueAt(values, moment) !== null);
  }

  /** @param {string} component @param {string[]} fields @param {number} fallback @param {number} moment */
  read(component, fields, fallback, moment) {
    return fields.map((field) => valueAt(this.entity.fields[`${component}.${field}`] ?? [null], moment) ?? fallback);
  }

  /** @param {number} moment @returns {Point} */
  place(moment) {
    const [x, y, z] = this.read(this.solid ? 'Transform3D' : 'Transform', ['x', 'y', 'z'], 0, moment);
    return this.solid ? project([x, y, z]) : [x, y];
  }

  /** @param {number} moment */
  scale(moment) {
    const [x, y, z] = this.read(this.solid ? 'Transform3D' : 'Transform', ['scaleX', 'scaleY', 'scaleZ'], 1, moment);
    return this.solid ? [x, y, z] : [x, y];
  }

  /** @param {number} moment */
  radius(moment) {
    return Math.max(...this.scale(moment).map(Math.abs)) * BODY * (this.solid ? 0.8 : 0.5);
  }

  /** @returns {Box} All the room that it ever takes. */
  extent() {
    const poses = this.poses.length ? this.poses : [{ place: [0, 0], radius: BODY / 2 }];
    const edge = (/** @type {number} */ axis, /** @type {number} */ side) =>
      side * Math.max(...poses.map(({ place, radius }) => side * place[axis] + Math.max(radius, BODY / 2)));
    const gauges = this.gaugeFields.length * 26;
    return { x: edge(0, -1), y: edge(1, -1), width: edge(0, 1) - edge(0, -1), height: edge(1, 1) - edge(1, -1) + gauges };
  }

  /**
   * Adds its shapes, and returns the function that poses them.
   * @param {SVGElement} layer @param {number} pixel The size of one on the stage. @param {boolean} named
   * @returns {(moment: number, fired: string) => void}
   */
  enter(layer, pixel, named) {
    const points = this.poses.map(({ place }) => place.join(',')).join(' ');
    addShape(layer, 'polyline', { class: 'trail', stroke: this.tone, points });
    const group = addShape(layer, 'g', { 'data-entity': this.entity.name, 'font-size': 12 * pixel });
    const body = addShape(group, 'g', { class: 'body' });
    const poseBody = !this.hasBody ? () => {} : this.solid ? this.addCube(body) : this.addTile(body);
    const caption = addShape(group, 'text');
    caption.textContent = named ? this.entity.name : '';
    const banner = addShape(group, 'text', { class: 'fired' });
    const rack = addShape(group, 'g');
    const gauges = this.gaugeFields.map((name, row) => this.addGauge(rack, name, row * 30 * pixel, pixel));

    return (moment, fired) => {
      const radius = this.hasBody ? this.radius(moment) : 0;
      const [alpha] = this.read('Color', ['a'], 1, moment);
      const display = this.exists(moment) ? 'inline' : 'none';
      setAttributes(group, { transform: `translate(${this.place(moment).join(' ')})`, display });
      setAttributes(body, { opacity: Math.min(Math.max(alpha, 0), 1), fill: this.fill(moment) });
      setAttributes(caption, { y: radius + 15 * pixel });
      setAttributes(rack, { transform: `translate(0 ${radius + (named ? 32 : 16) * pixel})` });
      setAttributes(banner, { y: -radius - 8 * pixel }).textContent = fired;
      poseBody(moment);
      for (const gauge of gauges) gauge(moment);
    };
  }

  /** @param {number} moment */
  fill(moment) {
    if (!this.tinted) return this.tone;
    return `rgb(${this.read('Color', ['r', 'g', 'b'], 1, moment).map((part) => Math.round(part * 255)).join(' ')})`;
  }

  /** @param {SVGElement} body @returns {(moment: number) => void} */
  addTile(body) {
    addShape(body, 'rect', { x: -BODY / 2, y: -BODY / 2, width: BODY, height: BODY, rx: BODY / 5 });
    // Shows which way it faces, if it ever turns.
    if ('Transform.rotation' in this.entity.fields) addShape(body, 'path', { class: 'nose', d: 'M5 -7L14 0L5 7Z' });
    return (moment) => {
      const degrees = (this.read('Transform', ['rotation'], 0, moment)[0] * 180) / Math.PI;
      setAttributes(body, { transform: `rotate(${degrees}) scale(${this.scale(moment).join(' ')})` });
    };
  }

  /** @param {SVGElement} body @returns {(moment: number) => void} */
  addCube(body) {
    const faces = FACE_LIGHT.map((light) => addShape(body, 'polygon', { 'fill-opacity': light }));
    return (moment) => {
      const rotation = [...this.read('Transform3D', ['qx', 'qy', 'qz'], 0, moment), ...this.read('Transform3D', ['qw'], 1, moment)];
      const scale = this.scale(moment).map(Math.abs);
      CUBE_FACES.forEach((face, index) => {
        const corners = face.map((corner) => {
          const [x, y, z] = scale.map((size, axis) => size * (((corner >> axis) & 1) - 0.5));
          return project(rotate([x, y, z], rotation));
        });
        const [a, b, c] = corners;
        const facing = (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]);
        setAttributes(faces[index], { points: facing ? corners.join(' ') : '' });
      });
    };
  }

  /** @param {SVGElement} rack @param {string} name @param {number} y @param {number} pixel */
  addGauge(rack, name, y, pixel) {
    const values = this.entity.fields[name];
    const known = /** @type {number[]} */ (values.filter((value) => value !== null));
    const low = known.reduce((a, b) => Math.min(a, b), 0);
    const size = known.reduce((a, b) => Math.max(a, b), 0) - low || 1;
    const width = (this.hasBody ? 80 : 220) * pixel;
    const bar = { x: -width / 2, y: y + 5 * pixel, height: 8 * pixel, rx: 4 * pixel };
    addShape(rack, 'text', { y, 'font-size': 11 * pixel }).textContent = name;
    addShape(rack, 'rect', { ...bar, class: 'track', width });
    const level = addShape(rack, 'rect', { ...bar, fill: this.tone });
    return (/** @type {number} */ moment) => setAttributes(level, { width: (width * ((valueAt(values, moment) ?? low) - low)) / size });
  }
}

/** Shows the entities at a recorded moment, in a view that holds all their travels. */
class Stage {
  /** @param {SVGElement} view @param {Recording} recording */
  constructor(view, recording) {
    this.view = view;
    this.events = recording.events;
    this.actors = recording.entities.map((entity, index) => new Actor(entity, index, recording.times.length));
    /** @type {((moment: number, fired: string) => void)[]} */
    this.poses = [];
  }

  /** Whether all the entities go over the same ground, as a crowd from the command line does. */
  isCrowded() {
    const paths = this.actors.map((actor) => actor.extent()).map((box) => [box.x, box.y, box.width, box.height]);
    const [first] = paths;
    return paths.length > 1 && paths.every((path) => path.every((size, i) => Math.abs(size - first[i]) < BODY / 4));
  }

  /** @param {boolean} spread Whether each entity gets a cell of a grid. */
  arrange(spread) {
    const extents = this.actors.map((actor) => actor.extent());
    const shifts = spread ? Stage.gridShifts(extents) : extents.map(() => [0, 0]);
    const boxes = extents.map((box, i) => ({ ...box, x: box.x + shifts[i][0], y: box.y + shifts[i][1] }));
    const all = Stage.union(boxes);
    const width = Math.max(420, all.width * 1.15, ((all.height * 1.25 + 30) * 16) / 9);
    const height = (width * 9) / 16;
    const [left, top] = [all.x + (all.width - width) / 2, all.y + (all.height - height) / 2];
    this.view.replaceChildren();
    setAttributes(this.view, { viewBox: `${left} ${top} ${width} ${height}` });
    this.drawFloor({ x: left, y: top, width, height });
    const pixel = width / (this.view.clientWidth || 720);
    const named = this.actors.length > 1 && this.actors.length <= 12;
    this.poses = this.actors.map((actor, i) =>
      actor.enter(addShape(this.view, 'g', { transform: `translate(${shifts[i].join(' ')})` }), pixel, named));
  }

  /** @param {Box[]} boxes @returns {Box} */
  static union(boxes) {
    if (!boxes.length) return { x: 0, y: 0, width: 0, height: 0 };
    const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
    const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
    return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
  }

  /** @param {Box[]} extents */
  static gridShifts(extents) {
    const all = Stage.union(extents);
    const [across, down] = [all.width + BODY / 2, all.height + BODY * 0.7];
    const columns = extents.length <= 6 && across > down ? 1 : Math.ceil(Math.sqrt((extents.length * down * 16) / 9 / across));
    return extents.map((_, i) => [(i % columns) * across, Math.floor(i / columns) * down]);
  }

  /** @param {Box} box */
  drawFloor({ x, y, width, height }) {
    const gap = 10 ** Math.round(Math.log10(width / 30)) * 2;
    const lines = (/** @type {number} */ from, /** @type {number} */ size) =>
      Array.from({ length: Math.ceil(size / gap) }, (_, i) => (Math.ceil(from / gap) + i) * gap);
    const d = [...lines(x, width).map((at) => `M${at} ${y}v${height}`), ...lines(y, height).map((at) => `M${x} ${at}h${width}`)];
    addShape(this.view, 'path', { class: 'floor', d: d.join('') });
  }

  /** @param {number} moment @param {number} time */
  show(moment, time) {
    const recent = this.events.filter((event) => event.time <= time && event.time > time - 0.35);
    const fired = new Map(recent.map((event) => [event.entity, event.name]));
    this.poses.forEach((pose, i) => pose(moment, fired.get(this.actors[i].entity.name) ?? ''));
  }
}
