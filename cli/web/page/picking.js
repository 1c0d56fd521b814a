// Puts a choice among sets: the player taps cards, dice, pieces or spaces to take them or put them back, and confirms.

import { $, html } from "./dom.js";

const FEW = 6; // Up to so many sets, each has a button of its own too.
const MOST_LISTED = 300;

export class Picking {
  constructor(stage, question, seat, answer) {
    Object.assign(this, { stage, question, seat, answer, undoings: [] });
    this.sets = question.choices.filter(({ picks }) => picks).map((choice) => ({ choice, keys: choice.picks.map((slot) => question.pool[slot].key) }));
    this.narrow();
  }

  clear() {
    this.stage.board?.layers.targets.replaceChildren();
    $("choices").replaceChildren();
    for (const undo of this.undoings.splice(0)) undo();
  }

  /** Start again with nothing taken, or with a hint's set. */
  narrow(_, { hinted } = {}) {
    this.clear();
    const { pool, choices, text, numbers } = this.question;
    this.taken = new Set(hinted?.picks ?? []);
    this.handles = [];
    const loose = [...new Set(pool.map(({ key }) => key))].flatMap((key) => this.offer(key));
    this.confirm = html("button", { class: "main confirm", onclick: () => this.answer(this.match()) });
    const button = (choice) => html("button", { class: `choice${choice === hinted ? " hinted" : ""}`, onclick: () => this.answer(choice) }, choice.label);
    const sets = this.sets.map(({ choice }) => choice);
    const list = () => html("details", {}, html("summary", {}, `Or pick from a list of ${sets.length}`), html("div", {}, sets.map(button)));
    $("choices").append(
      ...loose,
      this.confirm,
      ...choices.filter(({ picks }) => !picks).map(button),
      ...(sets.length <= FEW ? sets.map(button) : sets.length <= MOST_LISTED ? [list()] : []),
    );
    this.stage.say(text, this.seat, numbers.map(([name, value]) => `${name}: ${value}`).join("  ·  "));
    this.redraw();
  }

  /** Light the things with one key. Gives buttons for those that are nowhere to be seen. */
  offer(key) {
    const { board } = this.stage;
    const slots = [...this.question.pool.keys()].filter((slot) => this.question.pool[slot].key === key);
    const shown = board?.spot(key) ? [board.target(key)] : [...document.querySelectorAll(`#things [data-key="${CSS.escape(key)}"]`)];
    const buttons = shown.length ? [] : slots.map((slot) => html("button", {}, this.question.pool[slot].label));
    const elements = [...shown, ...buttons].slice(0, slots.length);
    elements.forEach((element, n) => this.light(element, slots.slice(n, n === elements.length - 1 ? undefined : n + 1)));
    return buttons;
  }

  /** An element that stands for several alike things takes one more at each tap, and at last puts them all back. */
  light(element, slots) {
    const onclick = () => {
      const next = slots.find((slot) => !this.taken.has(slot));
      if (next === undefined) for (const slot of slots) this.taken.delete(slot);
      else this.taken.add(next);
      this.redraw();
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onclick();
    };
    const attributes = { role: "button", tabindex: 0, "aria-label": this.question.pool[slots[0]].label };
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    Object.assign(element, { onclick, onkeydown }).classList.add("lit", "pickable");
    this.handles.push({ element, slots });
    this.undoings.push(() => {
      Object.assign(element, { onclick: null, onkeydown: null }).classList.remove("lit", "pickable", "picked", "other");
      for (const name of [...Object.keys(attributes), "aria-pressed"]) element.removeAttribute(name);
    });
  }

  /** The sets that hold all that is taken, each with the keys that it still lacks. */
  reachable() {
    const taken = [...this.taken].map((slot) => this.question.pool[slot].key);
    return this.sets.flatMap(({ choice, keys }) => {
      const lacking = [...keys];
      return taken.every((key) => lacking.includes(key) && lacking.splice(lacking.indexOf(key), 1)) ? [{ choice, lacking }] : [];
    });
  }

  match() {
    return this.reachable().find(({ lacking }) => !lacking.length)?.choice;
  }

  redraw() {
    const { pool } = this.question;
    const reachable = this.reachable();
    const useful = new Set(reachable.flatMap(({ lacking }) => lacking));
    for (const { element, slots } of this.handles) {
      const isTaken = slots.some((slot) => this.taken.has(slot));
      element.classList.toggle("picked", isTaken);
      element.classList.toggle("other", !isTaken && !useful.has(pool[slots[0]].key));
      element.setAttribute("aria-pressed", isTaken);
    }
    const match = this.match();
    const names = [...this.taken].sort((a, b) => a - b).map((slot) => pool[slot].label).join(", ");
    const advice = !names ? "Tap what is lit" : reachable.length ? `${names}, and…?` : `Not allowed: ${names}`;
    Object.assign(this.confirm, { disabled: !match, textContent: match ? `Choose ${match.label}` : advice });
  }

  hint(action) {
    const hinted = this.question.choices.find((each) => each.action === action);
    this.narrow([], { hinted });
    $("detail").textContent = `Hint: ${hinted.label}`;
  }
}
