// The author's pictures: emoji and images, and the puzzles, highlights and ending that are made of them.

import { html, inked, lettering, svg } from "./dom.js";

const INK = "#26262b";
let images = {};

/** The game's images, as data addresses by their keys. Any other picture is text. */
export function useImages(given) {
  images = given;
}

const glyphs = (text) => (Intl.Segmenter ? [...new Intl.Segmenter().segment(text)].length : 1);

/** A picture in a square of some size, around a point below the origin. */
export function picture(name, size, y = 0) {
  const place = { class: "picture", "pointer-events": "none" };
  if (Object.hasOwn(images, name)) return svg("image", { ...place, href: images[name], x: -size / 2, y: y - size / 2, width: size, height: size });
  return svg("text", { ...place, y, dy: "0.35em", fill: INK, "font-size": (0.84 * size) / glyphs(name) }, name);
}

/** A picture in a line of text. Words beside it say what it is, so screen readers skip it. */
export function inlinePicture(name) {
  if (!name) return null;
  const isImage = Object.hasOwn(images, name);
  return html("i", { class: "picture", "aria-hidden": "true", "data-emoji": !isImage && name }, isImage && html("img", { src: images[name], alt: "" }));
}

/** A piece's or a tile's picture, with the letters that it still needs on a plate at its corner. */
export function emblem({ picture: name, note }, size, count = 1, y = 0) {
  const text = note + (count > 1 ? `×${count}` : "");
  const width = size * (0.2 + 0.2 * [...text].length);
  const plate = svg("rect", { x: -width / 2, y: -0.2 * size, width, height: 0.4 * size, rx: 0.15 * size, fill: "#fff", stroke: INK, "stroke-width": size / 30 });
  const corner = { transform: `translate(${0.6 * size - width / 2} ${y + 0.42 * size})` };
  return svg("g", {}, picture(name, size, y), text !== "" && svg("g", corner, plate, lettering(text, 0.32 * size, width, INK)));
}

/** A tile with open sides, as corridors between walls. Its sides are bits: north, east, south and west. */
export function corridors({ sides, colour, text, picture: name }, r) {
  const floor = (side) => svg("rect", { x: -r / 2, y: -r, width: r, height: 1.5 * r, fill: "#fbf3dc", transform: `rotate(${90 * side})` });
  const square = (attributes) => svg("rect", { x: -r, y: -r, width: 2 * r, height: 2 * r, ...attributes });
  const middle = name ? picture(name, 0.95 * r) : text !== "" && lettering(text, r / 2, r, INK);
  const floors = [0, 1, 2, 3].filter((side) => sides & (1 << side)).map(floor);
  return svg("g", { class: "tile face", "data-sides": sides }, square({ fill: colour }), floors, square({ fill: "none", stroke: "#0006", "stroke-width": r / 40 }), middle);
}

export const looseTile = (face) => svg("svg", { class: "loose", viewBox: "-50 -50 100 100" }, corridors(face, 50));

/** What a choice is about, for a player who cannot read its label. `heading` is in degrees, clockwise from up. */
export function choicePictures(badges, heading) {
  if (badges[0]?.sides != null) return looseTile(badges[0]);
  const isTelling = (badge) => heading === undefined || badge.picture || badge.note;
  const sign = (badge) => html("i", { class: "sign", style: inked(badge), "data-note": badge.note || null }, inlinePicture(badge.picture));
  const arrow = heading !== undefined && svg("svg", { viewBox: "-10 -10 20 20" }, svg("path", { d: "M0 -9L8 0H3V9H-3V0H-8Z", transform: `rotate(${heading})` }));
  return badges.length > 0 && html("span", { class: "signs", "aria-hidden": "true" }, arrow, badges.filter(isTelling).map(sign));
}

/** A puzzle's picture, under the pieces that are not yet turned over. */
export function puzzle({ name, found, pieces, badge }) {
  const covers = pieces.map(([left, top, width, height], n) => {
    const [x, y, w, h] = [100 * left - 50, 100 * top - 50, 100 * width, 100 * height];
    const knob = 0.15 * Math.min(w, h);
    const edge = left ? `V${y + h / 2 + knob}a${1.2 * knob} ${1.2 * knob} 0 1 1 0 ${-2 * knob}` : "";
    const shape = svg("path", { d: `M${x} ${y}h${w}v${h}h${-w}${edge}Z`, fill: badge.colour, stroke: "#fff", "stroke-width": 2 });
    const number = svg("g", { transform: `translate(${x + w / 2 - knob / 2} ${y + h / 2})` }, lettering(`${n + 1}`, 0.6 * Math.min(w, h), w, badge.ink));
    return n >= found && svg("g", { class: "cover" }, shape, number);
  });
  const label = `${name}: ${found} of ${pieces.length}`;
  const kinds = found === pieces.length ? "puzzle whole" : "puzzle";
  return svg("svg", { class: kinds, viewBox: "-50 -50 100 100", role: "img", "aria-label": label, style: inked(badge) }, picture(badge.picture || "★", 92), covers);
}

/** A star on a space that a `highlight` hint marks. */
export function highlight(caption, r) {
  const points = Array.from({ length: 10 }, (_, n) => [Math.sin, (a) => -Math.cos(a)].map((f) => r * (n % 2 ? 0.27 : 0.56) * f((Math.PI * n) / 5)));
  const star = svg("polygon", { points: points.join(" "), fill: "#ffd23e", stroke: INK, "stroke-width": r / 18, transform: `translate(${0.6 * r} ${-0.58 * r})` });
  return svg("g", { class: "highlight", role: "img", "aria-label": caption }, svg("title", {}, caption), star);
}

export const ending = ({ picture: name, text }) => html("figure", { class: "ending" }, inlinePicture(name), html("figcaption", {}, text));
