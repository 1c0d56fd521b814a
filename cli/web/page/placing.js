// Asks where a shape goes: a tray of the shapes that fit, and a preview on the board that can be turned and flipped.

import { $, html, svg } from "./dom.js";
import { outline, shapeIcon } from "./figures.js";

const isSameWay = (a, b) => a.shape === b.shape && a.is_flipped === b.is_flipped && a.turns === b.turns;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Placing {
  constructor(stage, question, seat, answer) {
    Object.assign(this, { stage, question, answer, board: stage.board, colour: stage.box.players[seat - 1].colour });
    this.all = question.choices.filter((choice) => choice.placing);
    this.onkey = (event) => this.press(event);
    document.addEventListener("keydown", this.onkey);
    stage.say(question.text, seat, "Point to move it, and press it to place it.");
    this.show(this.all.reduce((best, each) => (each.placing.covers.length > best.placing.covers.length ? each : best)));
  }

  clear() {
    document.removeEventListener("keydown", this.onkey);
    this.board.layers.targets.replaceChildren();
    $("choices").replaceChildren();
  }

  /** Escape leads back from a list of choices to the preview. */
  narrow() {
    this.show(this.current);
  }

  hint(action) {
    const choice = this.question.choices.find((each) => each.action === action);
    if (choice.placing) this.show(choice);
    $("detail").textContent = `Hint: ${choice.label}`;
  }

  middle({ placing: { covers } }) {
    const mean = (axis) => covers.reduce((sum, n) => sum + this.board.spaces[n][axis], 0) / covers.length;
    return { x: mean("x"), y: mean("y") };
  }

  nearest(choices, { x, y } = this.middle(this.current)) {
    const far = (choice) => Math.hypot(this.middle(choice).x - x, this.middle(choice).y - y);
    return choices.reduce((best, each) => (far(each) < far(best) ? each : best));
  }

  /** The ways round in which the shape fits somewhere, on this side or on the other. */
  others(isFlip) {
    const now = this.current.placing;
    const some = this.all.filter(({ placing }) => placing.shape === now.shape && (placing.is_flipped !== now.is_flipped) === isFlip);
    const after = ({ placing }) => (placing.turns - (isFlip ? 4 - now.turns : now.turns + 1) + 8) % 4;
    const least = Math.min(...some.map(after));
    return some.filter((each) => after(each) === least && !isSameWay(each.placing, now));
  }

  reorient(isFlip) {
    if (this.others(isFlip).length) this.show(this.nearest(this.others(isFlip)));
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, dialog")) return;
    if (["r", "f"].includes(event.key.toLowerCase())) return this.reorient(event.key.toLowerCase() === "f");
    if (!STEPS[event.key]) return;
    event.preventDefault();
    const [[dx, dy], from] = [STEPS[event.key], this.middle(this.current)];
    const ahead = this.fitting.filter((each) => (this.middle(each).x - from.x) * dx + (this.middle(each).y - from.y) * dy > 1);
    if (ahead.length) this.preview(this.nearest(ahead));
  }

  /** Take up a shape, one way round, and mark every space that it could cover. */
  show(choice) {
    this.current = choice;
    this.fitting = this.all.filter(({ placing }) => isSameWay(placing, choice.placing));
    const targets = [...new Set(this.fitting.flatMap(({ placing }) => placing.covers))].map((n) => {
      const { x, y, r } = this.board.spaces[n];
      const best = () => this.nearest(this.fitting.filter(({ placing }) => placing.covers.includes(n)), { x, y });
      const onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.preview(best());
      const onclick = () => (this.current.placing.covers.includes(n) ? this.place() : this.preview(best()));
      const figure = [outline("square", r, { fill: "transparent" }), svg("circle", { r: r / 3.2, fill: this.colour })];
      return svg("g", { class: "fits", transform: `translate(${x} ${y})`, "data-fits": n, onpointerenter, onclick }, figure);
    });
    this.ghost = svg("g", { class: "ghost", fill: this.colour });
    this.board.layers.targets.replaceChildren(...targets, this.ghost);
    this.drawButtons();
    this.preview(choice);
  }

  preview(choice) {
    this.current = choice;
    const squares = choice.placing.covers.map((n) => this.board.spaces[n]);
    this.ghost.replaceChildren(...squares.map(({ x, y, r }) => outline("square", r * 0.94, { transform: `translate(${x} ${y})` })));
    $("place").ariaLabel = `Place ${choice.label}`;
  }

  /** Where something else is chosen with the placing, several choices cover the same spaces, and one is asked for. */
  place() {
    const now = this.current.placing;
    const alike = this.fitting.filter(({ placing }) => placing.covers[0] === now.covers[0]);
    if (alike.length === 1) return this.answer(alike[0]);
    $("choices").replaceChildren(...this.listed(alike), html("button", { id: "place", class: "quiet", onclick: () => this.show(this.current) }, "Back"));
  }

  listed(choices) {
    return choices.map((choice) => html("button", { class: "choice main", onclick: () => this.answer(choice) }, choice.label));
  }

  drawButtons() {
    const focused = document.activeElement?.dataset.name;
    const button = (name, attributes, ...children) => html("button", { "data-name": name, ...attributes }, ...children);
    const tray = [...new Set(this.all.map(({ placing }) => placing.shape))].map((shape) => {
      const some = this.all.filter(({ placing }) => placing.shape === shape);
      const isHeld = shape === this.current.placing.shape;
      const onclick = () => (isHeld ? this.reorient(false) : this.show(this.nearest(some)));
      const { cells } = (isHeld ? this.current : some[0]).placing;
      return button(`shape ${shape}`, { title: shape, "aria-label": shape, "aria-pressed": String(isHeld), onclick }, shapeIcon(cells, this.colour));
    });
    const turner = (name, key, isFlip) =>
      button(name, { title: `${name} (${key})`, disabled: !this.others(isFlip).length, onclick: () => this.reorient(isFlip) }, `${isFlip ? "⇆" : "↻"} ${name}`);
    const scrolled = document.querySelector(".tray")?.scrollLeft;
    $("choices").replaceChildren(
      turner("Turn", "R", false),
      turner("Flip", "F", true),
      button("place", { id: "place", class: "choice main", onclick: () => this.place() }, "Place"),
      html("div", { class: "tray" }, tray),
      ...this.listed(this.question.choices.filter((choice) => !choice.placing)),
    );
    const row = document.querySelector(".tray");
    row.scrollLeft = scrolled ?? row.querySelector('[aria-pressed="true"]').offsetLeft - row.clientWidth / 2;
    [...$("choices").querySelectorAll("[data-name]")].find((each) => each.dataset.name === focused)?.focus({ preventScroll: true });
  }
}
