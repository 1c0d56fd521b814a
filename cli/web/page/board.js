// The board: its diagram, what lies on it, and the pieces and tiles that move over it.

import { $, lettering, svg } from "./dom.js";
import { counter, outline, pawn, piece, polar, shapeSquare, tile } from "./figures.js";
import { linkFigure, linkTarget } from "./links.js";
import { animate, pause } from "./pace.js";
import { highlight } from "./pictures.js";

const LONGEST_WALK = 20;
const SMALLEST_PAWN = 14; // The radius in pixels below which a pawn is hard to tell and to tap.
const SMALLEST_IN_CROWD = 10.5;
const MOST_SINGLE = 7; // Where more pieces share a space, those that are alike are one heap.

const placed = ({ x, y }, child, attributes = {}) => svg("g", { transform: `translate(${x} ${y})`, ...attributes }, child);

/** On a named space, pieces stand under the name, and counters lie at the foot. */
const underName = (space) => ({ ...space, y: space.y + 0.25 * space.r, r: 0.5 * space.r });
const plate = (text, r) => [
  svg("rect", { x: -0.94 * r, y: 0.52 * r, width: 1.88 * r, height: 0.44 * r, rx: r / 8, fill: "#fffdf6" }),
  lettering(text, 0.34 * r, 1.8 * r, "#26262b", 0.74 * r),
];

export class Board {
  constructor(plan, edition) {
    Object.assign(this, plan);
    this.layers = Object.fromEntries(["still", "trail", "targets", "pieces", "above"].map((name) => [name, svg("g")]));
    const picture = svg("image", { href: `board.svg?${edition}`, width: plan.width, height: plan.height });
    picture.classList.toggle("track", plan.links.length > 0);
    $("board").setAttribute("viewBox", `0 0 ${plan.width} ${plan.height}`);
    $("board").replaceChildren(picture, ...Object.values(this.layers));
  }

  draw(scene) {
    this.scene = structuredClone(scene);
    this.redraw();
  }

  redraw() {
    const { cards, counts, pieces, highlights, shapes } = this.scene;
    this.spots = new Map();
    this.pixel = 1 / ($("board").getScreenCTM()?.a || 1);
    const still = [];
    const standing = [];
    this.spaces.forEach((space, n) => {
      const here = pieces.filter((each) => each.space === n && each.count > 0);
      const side = space.r * (space.outline === "square" ? 0.9 : 0.74);
      (cards[n] ?? []).forEach((card, layer) =>
        still.push(placed(space, tile(card.face, side * 0.8 ** layer, card.back), { "data-space": n })),
      );
      if (highlights[n]) still.push(placed(space, highlight(highlights[n], space.r), { "data-highlight": n }));
      if (space.values) still.push(placed(space, [svg("title", {}, `${space.name}: ${space.values}`), outline(space.outline, space.r, { fill: "transparent" })]));
      if (shapes[n]) still.push(placed(space, shapeSquare(shapes[n], counts[n]?.join(", "), space.r), { "data-shape": n }));
      else if (counts[n] && space.isNamed) still.push(placed(space, plate(counts[n].join(", "), space.r)));
      else if (counts[n]) {
        const aside = here.length || cards[n] || space.hasSign ? 0.6 * space.r : 0;
        const at = { x: space.x + aside, y: space.y - aside };
        still.push(placed(at, counter(counts[n].join(" "), space.r * (aside ? 0.4 : 0.84))));
      }
      standing.push(...this.crowd(here, space.isNamed ? underName(space) : space, Boolean(cards[n])));
    });
    for (const [n, link] of Object.entries(this.scene.links)) still.push(linkFigure(this.namedLinks[n], n, link));
    this.layers.still.replaceChildren(...still);
    this.layers.pieces.replaceChildren(...standing.sort((a, b) => a.dataset.y - b.dataset.y));
  }

  crowd(here, space, isOnCard) {
    const total = here.reduce((sum, each) => sum + each.count, 0);
    const isCramped = here.length === 1 && space.r < SMALLEST_PAWN * this.pixel; // They would hide the next spaces.
    const heaps = total > MOST_SINGLE || isCramped ? here : here.flatMap((each) => Array(each.count).fill({ ...each, count: 1 }));
    const around = heaps.length - (heaps.length > 6);
    const size = this.sizeOn(space, isOnCard);
    const spread = around > 1 ? 1 + 1 / Math.sin(Math.PI / around) : 1;
    const fitting = Math.min(heaps.length > 1 ? (space.r * 1.08) / spread : size, size);
    // On a small screen, a crowd on a track spills over the edge of its space rather than shrink out of sight.
    const r = Math.max(fitting, this.links.length ? Math.min(SMALLEST_IN_CROWD * this.pixel, size) : 0);
    const room = heaps.length > 1 ? Math.max(space.r * 1.08, r * spread * 0.92) : r;
    return heaps.map((heap, n) => {
      const [dx, dy] = polar(n < around ? Math.min(room - r, 2.2 * r, around > 4 ? Infinity : 1.5 * r) : 0, (n + 0.5 * (around === 2 || around === 4)) / around);
      const spot = { x: space.x + dx, y: space.y + dy, r, outline: "circle" };
      this.spots.set(heap.key, spot);
      return placed(spot, this.figure(heap.chip, r * 0.97, heap.count), { "data-piece": heap.key, "data-count": heap.count, "data-y": spot.y });
    });
  }

  figure(chip, r, count) {
    return (this.links.length && !chip.form ? pawn : piece)(chip, r, count);
  }

  sizeOn(space, isOnCard) {
    this.smallest ??= Math.min(...this.spaces.map((each) => each.r));
    const fitting = Math.min(space.r, this.smallest * 1.2) * (isOnCard ? 0.68 : 0.82);
    return this.links.length && !isOnCard ? Math.max(fitting, Math.min(SMALLEST_PAWN * this.pixel, space.r * 1.4)) : fitting;
  }

  /** On a grid, the way that a choice of a space leads from the piece chosen, or from the seat's only one. */
  heading(keys, seat) {
    const own = this.scene.pieces.filter(({ key, count }) => count > 0 && key.split("/")[1] === String(seat));
    const from = keys.length === 2 ? this.spot(keys[0]) : keys.length === 1 && own.length === 1 && this.spot(own[0].key);
    const to = keys.at(-1)?.startsWith("space:") && this.spot(keys.at(-1));
    return from && to && !this.links.length ? (Math.atan2(to.x - from.x, from.y - to.y) * 180) / Math.PI : undefined;
  }

  /** Where a key of a choice points on the board, if it does. */
  spot(key) {
    if (key.startsWith("link:")) return this.namedLinks[key.slice(5)];
    return key.startsWith("space:") ? this.spaces[key.slice(6)] : this.spots.get(key);
  }

  /** A ring that can be clicked. Those of pieces lie over those of spaces. */
  target(key, attributes) {
    const spot = this.spot(key);
    const r = spot.r * (spot.outline === "square" ? 0.9 : key.startsWith("space:") ? 1.04 : 1.18);
    // Frames round every free crossing would hide the lines, so there a dot marks the square that can be clicked.
    const [form, size] = spot.isCrossing ? ["circle", 0.3 * r] : [spot.outline, r];
    const reach = spot.isCrossing && outline("square", spot.r, { fill: "transparent" });
    const ring = placed(spot, [reach, outline(form, size, { class: "halo" }), outline(form, size, { class: "ring" })], attributes);
    const isSpace = key.startsWith("space:");
    ring.classList.toggle("of-piece", !isSpace);
    this.layers.targets.insertBefore(ring, isSpace ? this.layers.targets.querySelector(".of-piece") : null);
    return ring;
  }

  /** A link that can be clicked, which shows the links of `preview` too while it is pointed at. */
  linkTarget(key, preview) {
    const target = linkTarget(this.spot(key), preview.map((each) => this.spot(each)));
    this.layers.targets.append(target);
    return target;
  }

  /** The spaces along the track from one space to another; for a jump, or with no such way, just the two. */
  way(from, to) {
    const ways = new Map([[from, [from]]]);
    const isJump = this.links.some(([start, end, jumps]) => jumps && start === from && end === to);
    for (const [space, way] of isJump ? [] : ways) {
      if (space === to && way.length > 1) return way;
      for (const [start, end, jumps] of way.length > LONGEST_WALK ? [] : this.links) {
        if (start === space && !jumps && !ways.has(end)) ways.set(end, [...way, end]);
      }
    }
    return [from, to];
  }

  shift(chip, space, by) {
    if (space === null) return;
    const key = `${chip.key}@${space}`;
    const heap = this.scene.pieces.find((each) => each.key === key);
    if (heap) heap.count += by;
    else this.scene.pieces.push({ key, chip, space, count: by });
    this.redraw();
  }

  async move({ chip, origin, space }) {
    const stops = (origin === null || space === null ? [origin ?? space] : this.way(origin, space)).map((n) => this.spaces[n]);
    if (!stops[0]) return;
    const last = stops.at(-1);
    const at = ({ x, y }, scale = 1, opacity = 1) => ({ transform: `translate(${x}px, ${y}px) scale(${scale})`, opacity });
    const hops = stops.flatMap((stop, n) => {
      const next = stops[n + 1];
      return next ? [at(stop), at({ x: (stop.x + next.x) / 2, y: (stop.y + next.y) / 2 }, 1.25)] : [at(stop)];
    });
    const frames = origin === null ? [at({ x: last.x, y: last.y - last.r }, 1.5, 0), at(last)] : space === null ? [at(last), at(last, 1.6, 0)] : hops;
    const figure = placed(last, this.figure(chip, this.sizeOn(last, Boolean(this.scene.cards[space]))));
    this.shift(chip, origin, -1);
    this.layers.above.append(figure);
    const far = Math.hypot(last.x - stops[0].x, last.y - stops[0].y) / last.r;
    await animate(figure, frames, stops.length > 2 ? Math.min(170 * stops.length, 1500) : Math.min(230 + 35 * far, 750));
    figure.remove();
    this.shift(chip, space, 1);
    if (space !== null) this.ring(space);
  }

  /** Mark the space that was last played on, if any. */
  ring(space) {
    const at = this.spaces[space];
    this.layers.trail.replaceChildren(...(at ? [placed(at, outline(at.outline, at.r * 0.96, { class: "last" }), { "data-last": space })] : []));
  }

  /** Lift a tile for all to see. It goes facedown again by itself. */
  async show({ space, face }, stay) {
    const at = this.spaces[space];
    const figure = tile(face, at.r);
    const glimpse = placed(at, figure, { class: "glimpse" });
    this.layers.above.append(glimpse);
    await animate(figure, [{ transform: "scaleX(0)" }, { transform: "scaleX(1)" }], 180);
    await pause(stay);
    glimpse.remove();
  }

  count({ space, value }) {
    if (this.scene.counts[space]?.length > 1) return;
    this.scene.counts[space] = [value];
    this.redraw();
    this.ring(space);
  }
}
