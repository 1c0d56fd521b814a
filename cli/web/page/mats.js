// What lies off the board: each seat's mat, what is nobody's, and the dice and wheels.

import { $, html, inked, svg } from "./dom.js";
import { die, needle, piece, sectors, shapeIcon, wheel } from "./figures.js";
import { animate } from "./pace.js";
import { inlinePicture, looseTile, puzzle } from "./pictures.js";

const pictured = (attributes, ...children) => svg("svg", { viewBox: "-50 -50 100 100", ...attributes }, ...children);

export function card({ key, kind, face, count, back, note }) {
  if (face && face.sides !== null) {
    return html("span", { class: "shaped", "data-key": key, title: `${face.text} ${kind}` }, looseTile(face), count > 1 && `×${count}`);
  }
  if (face?.cells.length) {
    return html("span", { class: "shaped", "data-key": key, title: `${face.text} ${kind}` }, shapeIcon(face.cells, face.colour), count > 1 && `×${count}`);
  }
  const sized = (word) => html("span", { style: { "--letters": word === "of" ? 8 : Math.max([...word].length, 3) } }, word);
  return html(
    "span",
    {
      class: `card ${face ? "face" : "back"}${face?.picture ? " pictured" : ""}${note ? " noted" : ""}${face?.values.length || face?.prose ? " valued" : ""}`,
      "data-key": key,
      title: face ? [`${face.text} ${kind}`, face.values.join(", "), face.prose].filter(Boolean).join("\n") : `a hidden ${kind}`,
      style: face ? inked(face) : {},
    },
    inlinePicture(face ? face.picture : back),
    face && face.text.split(" ").map(sized),
    face?.values.map((value) => html("i", {}, value)),
    face?.prose && html("i", { class: "prose" }, face.prose),
    note && html("em", {}, note),
    count > 1 && html("b", {}, `×${count}`),
  );
}

function pile(name, cards) {
  const kinds = ["pile", cards.length > 7 && "long", !cards.length && "empty"].filter(Boolean).join(" ");
  return html("div", { class: kinds, style: { "--name": name.length } }, html("small", {}, name), cards.length ? cards.map(card) : html("span", { class: "card none" }));
}

/** Only the top card shows, until the pile is spread out or a card under it can be chosen. */
function stack(name, cards) {
  const total = cards.reduce((sum, { count }) => sum + count, 0);
  const onclick = ({ currentTarget }) => (currentTarget.ariaExpanded = element.classList.toggle("spread"));
  const label = html("button", { class: "quiet", "aria-expanded": "false", title: "Look through the pile", onclick }, `${name} (${total})`);
  const element = html("div", { class: "pile stack", style: { "--name": name.length + 5 } }, html("small", {}, label), cards.map(card));
  return element;
}

function mat(box, { seat, is_out: isOut, notes, piles, spare, puzzles, pictures }, own, isActive, hasWon) {
  const player = box.players[seat - 1];
  if (!player && !notes.length && !piles.length && !spare.length) return null;
  const who = [seat === own && "you", box.bots[seat - 1] && `bot: ${box.bots[seat - 1].replaceAll("_", " ")}`, isOut && "out", hasWon && "★ wins"];
  const kinds = ["mat", isActive && "active", isOut && "out", seat === own && "own", hasWon && "won", !player && "common", piles.length && "wide"];
  const chips = spare.map(({ key, chip, count }) =>
    html("span", { class: "spare", "data-key": key, title: chip.name }, pictured({}, piece(chip, 42)), html("small", {}, `${count} spare`)),
  );
  return html(
    "article",
    { class: kinds.filter(Boolean).join(" "), style: player ? inked(player) : {} },
    html(
      "div",
      { class: "head" },
      player && html("h3", { "data-key": `seat:${seat}` }, player.text),
      player && html("small", {}, who.filter(Boolean).join(", ")),
      notes.map(([name, value]) => html("span", { class: "note" }, inlinePicture(pictures[name]), `${name} `, html("b", {}, value))),
      chips,
      puzzles.map(puzzle),
    ),
    piles.map(([name, cards]) => (!player && box.stacks.includes(name) && cards.length > 1 ? stack : pile)(name, cards)),
  );
}

export function drawMats(box, scene, own, winners) {
  const [common, ...seats] = scene.mats;
  const rivals = seats.filter((each) => each.seat !== own);
  const mine = seats.filter((each) => each.seat === own);
  // Beside a board your own mat comes first; across a bare table you sit at the near side.
  const order = box.board ? [...mine, ...rivals, common] : [...rivals, common, ...mine];
  const isActive = (each) => !winners && each.seat === scene.turn;
  // Once the game is over, a supply of pieces would only be taken for the score.
  const tidied = (each) => (winners && scene.scoreboard ? { ...each, spare: [] } : each);
  $("mats").replaceChildren(...order.map((each) => mat(box, tidied(each), own, isActive(each), winners?.includes(each.seat))).filter(Boolean));
}

export class Dials {
  constructor(dials) {
    this.dials = dials;
    this.places = Object.fromEntries(Object.keys(dials).map((name) => [name, html("figure", { class: `dial ${dials[name].shape}` })]));
    $("dials").replaceChildren(...Object.values(this.places));
  }

  draw(showing) {
    this.showing = { ...showing };
    const dice = Object.keys(this.dials).filter((name) => this.dials[name].shape === "die");
    const isThrown = dice.some((name) => showing[name]?.length);
    this.namesDice = dice.length > 1;
    for (const name of dice) this.places[name].hidden = isThrown && !showing[name]?.length;
    for (const name of Object.keys(this.dials)) this.redraw(name);
  }

  angle(name) {
    const [start, end] = sectors(this.dials[name])[this.showing[name]?.at(-1)] ?? [0, 0];
    return 180 * (start + end);
  }

  /** Gives the part that moves. */
  redraw(name, isMoving = false) {
    const dial = this.dials[name];
    const sides = (this.showing[name] ?? []).map((side) => dial.sides[side]);
    const isDie = dial.shape === "die";
    const moving = isDie ? (sides.length ? sides : [null]).map(die) : [needle()];
    if (!isDie) moving[0].style.transform = `rotate(${this.angle(name)}deg)`;
    const label = `${dial.name}: ${sides.map((side) => side.text).join(", ")}`;
    const result = !isDie && sides.length > 0 && !isMoving && html("b", { style: inked(sides.at(-1)) }, inlinePicture(sides.at(-1).picture), sides.at(-1).text);
    this.places[name].replaceChildren(
      html("div", { role: dial.shape === "die" ? "group" : "img", "aria-label": label }, moving.map((part, n) => pictured(isDie ? { "data-key": `die:${name}/${this.showing[name]?.[n]}` } : {}, isDie ? [] : wheel(dial), part))),
      html("figcaption", {}, (!isDie || this.namesDice) && html("small", {}, inlinePicture(dial.picture), dial.name), result),
    );
    return moving.at(-1);
  }

  /** Some dice of a handful. Those that were kept show too, unless more has been thrown by the time of `after`. */
  async throw(name, sides, after) {
    const kept = [...after];
    const isLatest = sides.every((side) => kept.includes(side) && kept.splice(kept.indexOf(side), 1));
    this.draw({ ...this.showing, [name]: [...(isLatest ? kept : []), ...sides] });
    const thrown = [...this.places[name].querySelectorAll("svg > g")].slice(-sides.length);
    const frames = [{ transform: "rotate(-400deg) scale(0.3)" }, { transform: "rotate(0) scale(1)" }];
    await Promise.all(thrown.map((part) => animate(part, frames, 420, "ease-out")));
  }

  /** `after` is what shows once this step is over, and so says which dice are of the same throw. */
  async turn({ kind, dial: name, side, sides }, after) {
    if (sides.length) return this.throw(name, sides, after[name]);
    const dial = this.dials[name];
    const from = this.angle(name);
    const isDie = (each) => this.dials[each].shape === "die";
    if (isDie(name)) this.draw(Object.fromEntries(Object.keys(this.dials).map((each) => [each, (isDie(each) ? after : this.showing)[each]])));
    else this.showing[name] = [kind === "roll" ? side : (this.showing[name][0] + 1) % dial.sides.length];
    const part = this.redraw(name, true);
    const to = this.angle(name) + (kind === "roll" ? 720 : this.angle(name) < from ? 360 : 0);
    const [first, last] = dial.shape === "die" ? ["rotate(-400deg) scale(0.3)", "rotate(0) scale(1)"] : [`rotate(${from}deg)`, `rotate(${to}deg)`];
    await animate(part, [{ transform: first }, { transform: last }], dial.shape === "spinner" ? 900 : 420, "ease-out");
    this.redraw(name);
  }
}
