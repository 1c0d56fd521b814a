// Draws pieces, cards on the board, counters, dice and wheels, each around the origin.

import { lettering, svg } from "./dom.js";
import { corridors, emblem, picture } from "./pictures.js";

const INK = "#26262b";
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const polar = (r, turns) => [r * Math.sin(2 * Math.PI * turns), -r * Math.cos(2 * Math.PI * turns)];

export function outline(form, r, attributes = {}) {
  if (form === "circle") return svg("circle", { r, ...attributes });
  if (form === "square") return svg("rect", { x: -r, y: -r, width: 2 * r, height: 2 * r, rx: r / 5, ...attributes });
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => polar(r * 1.13, corner / 6));
  return svg("polygon", { points: corners.join(" "), ...attributes });
}

/** A shape in small, to a scale that suits shapes of up to five squares across. */
export function shapeIcon(cells, colour) {
  const [height, width] = [0, 1].map((axis) => 1 + Math.max(...cells.map((cell) => cell[axis])));
  const side = Math.max(height, width, 4) + 0.2;
  const squares = cells.map(([y, x]) => svg("rect", { x, y, width: 1, height: 1 }));
  const viewBox = `${(width - side) / 2} ${(height - side) / 2} ${side} ${side}`;
  return svg("svg", { class: "shape", viewBox, fill: colour, stroke: "#000a", "stroke-width": 0.08 }, squares);
}

/** One square of a shape, which fills its space. */
function block({ name, badge: { text, colour, ink } }, r) {
  const square = outline("square", r, { rx: 0, fill: colour, stroke: "#0007", "stroke-width": r / 16 });
  return svg("g", { class: "piece" }, svg("title", {}, name), square, outline("square", r * 0.66, { fill: "#fff3" }), lettering(text, r * 0.6, r, ink));
}

/** One square of a shape that the counter of its space names. */
export const shapeSquare = (colour, name, r) => block({ name, badge: { text: "", colour, ink: INK } }, r);

export function piece(chip, r, count = 1) {
  if (chip.is_block && count === 1) return block(chip, r * 1.25);
  const { text, colour, ink } = chip.badge;
  const form = ["circle", "square", "hexagon"][chip.form % 3];
  const size = r * (form === "circle" ? 1 : 0.86);
  return svg(
    "g",
    { class: "piece" },
    svg("title", {}, chip.name),
    outline(form, size, { fill: "#0005", transform: `translate(0 ${r / 7})` }),
    outline(form, size, { fill: colour, stroke: INK, "stroke-width": r / 14 }),
    outline(form, size * 0.86, { fill: "none", stroke: "#fff", "stroke-opacity": 0.75, "stroke-width": r / 12 }),
    chip.badge.picture ? emblem(chip.badge, r * 1.5, count) : lettering(count > 1 ? `${text}×${count}` : text, r * 1.05, r * 1.35, ink),
  );
}

/** On a track of round spaces a round piece is hard to spot, so there it stands up. */
export function pawn(chip, r, count = 1) {
  const { text, colour, ink } = chip.badge;
  const body = "M-5 -13A8 8 0 1 1 5 -13C14 -8 17 4 17 11Q17 18 0 18Q-17 18 -17 11C-17 4 -14 -8 -5 -13Z";
  const layer = (attributes) => svg("path", { d: body, "stroke-linejoin": "round", ...attributes });
  return svg(
    "g",
    { class: "piece", transform: `scale(${r / 20.5})` },
    svg("title", {}, chip.name),
    layer({ fill: "#0006", stroke: "#0004", "stroke-width": 8, transform: "translate(1.5 2)" }),
    layer({ stroke: "#fff", "stroke-width": 6.5 }),
    layer({ fill: colour, stroke: INK, "stroke-width": 1.6 }),
    svg("circle", { cx: -2.5, cy: -22, r: 2.2, fill: "#fff9" }),
    chip.badge.picture ? emblem(chip.badge, 31, count, 1) : lettering(count > 1 ? `×${count}` : text, 19, 24, ink, 4),
  );
}

export function tile(face, r, back = "") {
  if (!face) {
    const motif = svg("path", { d: `M0 ${-r / 2.6}L${r / 2.6} 0L0 ${r / 2.6}L${-r / 2.6} 0Z`, fill: "#fff4" });
    return svg("g", { class: "tile back" }, outline("square", r, { fill: "#5d8f68", stroke: "#3c6446" }), back ? picture(back, r) : motif);
  }
  if (face.sides !== null) return corridors(face, r / 0.9);
  if (face.cells.length) {
    const shape = shapeIcon(face.cells, face.colour);
    for (const [name, value] of Object.entries({ x: -r, y: -r, width: 2 * r, height: 2 * r })) shape.setAttribute(name, 0.85 * value);
    return svg("g", { class: "tile face" }, svg("title", {}, face.text), outline("square", r, { fill: "#fff", stroke: INK }), shape);
  }
  if (face.picture) return svg("g", { class: "tile face" }, svg("title", {}, face.text), outline("square", r, { fill: face.colour, stroke: INK }), emblem(face, 1.6 * r));
  const lines = face.text.length > 6 ? face.text.split(" ").slice(0, 3) : [face.text];
  const size = r / (lines.length > 1 ? 1.9 : 1);
  return svg(
    "g",
    { class: "tile face" },
    outline("square", r, { fill: face.colour, stroke: INK }),
    lines.map((line, n) => lettering(line, size, r * 1.75, face.ink, (n - (lines.length - 1) / 2) * size)),
  );
}

/** A counter's value, with as many beads around it. */
export function counter(text, r) {
  const count = /^\d+$/.test(text) && Number(text) <= 48 ? Number(text) : 0;
  const beads = Array.from({ length: count }, (_, n) => {
    const [cx, cy] = polar(r * 0.76, n / Math.max(count, 14));
    return svg("circle", { cx, cy, r: r * 0.15, fill: "#b9772e", stroke: "#6b4114", "stroke-width": r / 40 });
  });
  const ground = svg("circle", { r, fill: "#fffdf6" });
  return svg("g", { class: "counter" }, ground, beads, lettering(text, r * 0.8, r * (count ? 1.1 : 1.7), INK));
}

export function die(side) {
  const pips = PIPS[/^[1-6]$/.test(side?.text) && !side.picture ? side.text : 0];
  return svg(
    "g",
    {},
    outline("square", 40, { fill: side?.colour ?? "#fff", stroke: INK, "stroke-width": 2 }),
    pips.map((at) => svg("circle", { cx: ((at % 3) - 1) * 21, cy: (Math.floor(at / 3) - 1) * 21, r: 7.5, fill: side.ink })),
    side?.picture ? picture(side.picture, 66) : !pips.length && lettering(side?.text ?? "?", 44, 70, side?.ink ?? "#999"),
  );
}

/** Where each side of a spinner or wheel begins and ends, in turns from the top. */
export function sectors(dial) {
  const total = dial.weights.reduce((sum, weight) => sum + weight);
  let start = 0;
  return dial.weights.map((weight) => [start, (start += weight / total)]);
}

/** Two letters that tell a side from the others, if any do. */
function short(text, sides) {
  const rivals = sides.map((side) => side.text).filter((other) => other !== text && other[0] === text[0]);
  const telling = [...text].find((letter, n) => n && letter !== " " && rivals.every((other) => other[n] !== letter));
  return text.length > 2 ? [...text][0] + (telling ?? "") : text;
}

export function wheel(dial) {
  const wedges = sectors(dial).map(([start, end], n) => {
    const arc = `M0 0L${polar(47, start)}A47 47 0 ${Number(end - start > 0.5)} 1 ${polar(47, end - 0.0001)}Z`;
    const { text, colour, ink, picture: name } = dial.sides[n];
    const size = Math.min(30, 210 * (end - start));
    const label = name ? picture(name, size) : end - start > 0.08 && lettering(short(text, dial.sides), 13, 18, ink);
    if (label) label.setAttribute("transform", `translate(${polar(name ? 45 - 0.55 * size : 34, (start + end) / 2)})`);
    return svg("g", {}, svg("title", {}, text), svg("path", { d: arc, fill: colour, stroke: "#fff9" }), label);
  });
  return [wedges, svg("circle", { r: 47, fill: "none", stroke: INK, "stroke-width": 2 })].flat();
}

export const needle = () =>
  svg("g", {}, svg("path", { d: "M0 -29L6 4A6 6 0 0 1 -6 4Z", fill: INK, stroke: "#fff", "stroke-width": 1.5 }));
