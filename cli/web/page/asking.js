// Puts a question: lights up what can be chosen, one part after another, and lists the same choices as buttons.

import { ignoreDoubleTap } from "./curtain.js";
import { $, html } from "./dom.js";
import { choicePictures } from "./pictures.js";

const FEW = 8; // Up to so many choices, all are listed, and where they lead is lit from the start.

export class Asking {
  constructor(stage, question, seat, answer) {
    Object.assign(this, { stage, question, seat, answer, undoings: [] });
    this.narrow([]);
  }

  clear() {
    this.stage.board?.layers.targets.replaceChildren();
    $("choices").replaceChildren();
    for (const undo of this.undoings.splice(0)) undo();
  }

  /** Offer the choices that begin with the keys picked so far, and lead to `goal` if that was picked first. */
  narrow(picked, { hinted, goal } = {}) {
    this.clear();
    this.lit = new Map();
    this.tapped = null;
    const all = this.question.choices;
    const left = all.filter(({ keys }) => picked.every((key, n) => keys[n] === key) && (!goal || keys.at(-1) === goal));
    const isNarrowed = left.length < all.length;
    const back = isNarrowed && (() => this.narrow([]));
    let depth = picked.length;
    while (left.every(({ keys }) => keys.length > depth + 1 && keys[depth] === left[0].keys[depth])) depth += 1;

    const having = (among, n, key) => among.filter(({ keys }) => keys[n] === key);
    const keysAt = (among, n) => new Set(among.map(({ keys }) => keys[n]).filter(Boolean));
    for (const key of keysAt(left, depth)) {
      const some = having(left, depth, key);
      const isLast = some.length === 1;
      this.light(key, "lit", some, () => (isLast ? this.answer(some[0]) : this.narrow(some[0].keys.slice(0, depth + 1))));
    }
    for (const key of left.length <= FEW ? keysAt(left, depth + 1) : []) {
      const some = having(left, depth + 1, key);
      if (some.length === 1) this.light(key, "lit far", some, () => this.answer(some[0]));
      else if (some.length === left.length) this.light(key, "lit picked", some, back);
      else if (some[0].keys.at(-1) === key) this.light(key, "lit far", some, () => this.narrow(picked, { goal: key }));
    }
    for (const key of left[0].keys.slice(0, depth)) this.light(key, "lit picked", left, back);
    for (const key of picked.length ? keysAt(all, 0) : []) {
      const some = having(all, 0, key);
      this.light(key, "lit other", some, () => this.narrow([key]));
    }
    if (all[0].action === null) this.offerDice(() => this.answer(all[0]));
    const isByParts = !hinted && left.length > FEW && left.every(({ parts, keys }) => parts.length && String(keys) === String(left[0].keys));
    if (isByParts) this.listPart(left, 0, back);
    else this.list(left, isNarrowed, hinted);
    const numbers = this.question.numbers.map(([name, value]) => `${name}: ${value}`).join("  ·  ");
    this.stage.say(this.question.text, this.seat, numbers);
    if (hinted) this.point([hinted], "hinted");
    if (isNarrowed) [...this.lit.values()][0]?.focus({ preventScroll: true });
  }

  light(key, kinds, choices, onclick) {
    if (this.lit.has(key)) return;
    const { board } = this.stage;
    const isLink = key.startsWith("link:");
    const onBoard = () => (isLink ? board.linkTarget(key, choices.length === 1 ? choices[0].preview : []) : board.target(key));
    const element = board?.spot(key) ? onBoard() : document.querySelector(`#mats [data-key="${CSS.escape(key)}"]`);
    if (!element) return;
    const name = key.startsWith("space:") ? board.spot(key).name : choices[0].label.split(/ to |, /)[0];
    const label = choices.length === 1 ? choices[0].label : `${name}, ${choices.length} ways`;
    const attributes = onclick ? { role: "button", tabindex: 0, "aria-label": label } : {};
    const handlers = onclick && {
      onclick,
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onclick();
      },
      ...this.previewing(choices),
    };
    if (isLink && onclick) handlers.onclick = () => this.tapLink(key, onclick);
    if (isLink) element.onpointerdown = (event) => (this.isTouch = event.pointerType === "touch");
    element.classList.add(...kinds.split(" "));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    Object.assign(element, handlers);
    this.lit.set(key, element);
    this.undoings.push(() => {
      element.classList.remove(...kinds.split(" "), "pointed", "hinted");
      for (const name of Object.keys(attributes)) element.removeAttribute(name);
      for (const name of Object.keys(handlers || {})) element[name] = null;
    });
  }

  /** A finger cannot hover, so its first tap on a link shows the preview, and the second takes it. */
  tapLink(key, take) {
    if (!this.isTouch || this.tapped === key) return take();
    this.tapped = key;
    for (const [each, element] of this.lit) element.classList.toggle("tapped", each === key);
    $("detail").textContent = "Tap it again to confirm.";
  }

  offerDice(onclick) {
    Object.assign($("dials"), { onclick, className: "ready" });
    this.undoings.push(() => Object.assign($("dials"), { onclick: null, className: "" }));
  }

  previewing(choices) {
    const [on, off] = [choices, []].map((some) => () => this.point(some, "pointed"));
    return { onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off };
  }

  point(choices, kind) {
    for (const [key, element] of this.lit) element.classList.toggle(kind, choices.some(({ keys }) => keys.includes(key)));
  }

  list(choices, isNarrowed, hinted) {
    const button = (choice) =>
      html(
        "button",
        {
          class: ["choice", !choice.keys.length && "main", choice === hinted && "hinted"].filter(Boolean).join(" "),
          onclick: () => this.answer(choice),
          ...this.previewing([choice]),
        },
        choicePictures(choice.signs, this.stage.board?.heading(choice.keys, this.seat)),
        choice.label,
      );
    const canPoint = !isNarrowed || choices.some(({ keys }) => String(keys) !== String(choices[0].keys));
    const isFolded = (choice) => canPoint && choices.length > FEW && choice !== hinted && choice.keys.length + choice.parts.length > 0;
    const folded = choices.filter(isFolded);
    const summary = html("summary", {}, `Pick what is lit, or from a list of ${folded.length}`);
    $("choices").append(
      ...choices.filter((choice) => !isFolded(choice)).map(button),
      ...(folded.length ? [html("details", {}, summary, html("div", {}, folded.map(button)))] : []),
      ...(isNarrowed ? [html("button", { class: "quiet", onclick: () => this.narrow([]) }, "Back")] : []),
    );
  }

  /** Ask for one part of a many-part choice, among the choices that agree in the parts before it. */
  listPart(choices, n, back) {
    const { parts } = choices[0];
    const pick = (value) => {
      const some = choices.filter((choice) => choice.parts[n][1] === value);
      if (n === parts.length - 1) return this.answer(some[0]);
      const hadFocus = $("choices").contains(document.activeElement);
      this.listPart(some, n + 1, () => this.listPart(choices, n, back));
      if (hadFocus) $("choices").querySelector(".choice").focus();
      ignoreDoubleTap();
    };
    const values = new Set(choices.map((choice) => choice.parts[n][1]));
    const soFar = parts.slice(0, n).map(([name, value]) => `${name}: ${value}  ·  `);
    $("choices").replaceChildren(
      html("p", { class: "part" }, soFar, html("b", {}, `${parts[n][0]}?`)),
      ...[...values].map((value) => html("button", { class: "choice main", onclick: () => pick(value) }, value)),
      ...(back ? [html("button", { class: "quiet", onclick: back }, "Back")] : []),
    );
  }

  hint(action) {
    const choice = this.question.choices.find((each) => each.action === action);
    this.narrow(choice.keys.length > 1 ? choice.keys.slice(0, -1) : [], { hinted: choice });
    $("detail").textContent = `Hint: ${choice.label}`;
  }
}
