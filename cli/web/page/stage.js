// Shows a game: lays out its scenes, acts out the beats between them, and keeps the story.

import { Board } from "./board.js";
import { $, html, inked } from "./dom.js";
import { Dials, card, drawMats } from "./mats.js";
import { pause } from "./pace.js";
import { ending, useImages } from "./pictures.js";
import { foldCard, showRulebook } from "./rulebook.js";
import { drawScoreboard } from "./scoreboard.js";

export class Stage {
  constructor(box, edition) {
    this.box = box;
    useImages(box.images);
    this.board = box.board && new Board(box.board, edition);
    this.dials = new Dials(box.dials);
    document.title = $("title").textContent = box.title;
    document.body.classList.toggle("bare", !box.board);
    if (box.board) $("prompt").after($("things"));
    else $("felt").append($("things"));
    showRulebook(box.rulebook);
    $("read").onclick = () => {
      $("legend").src = `legend.svg?${edition}`;
      $("rules").showModal();
    };
    $("close").onclick = () => $("rules").close();
    $("story").replaceChildren();
  }

  /** `winners` are given once the game is over. */
  lay(scene, seat, winners = null) {
    this.scene = scene;
    this.board?.draw(scene);
    this.dials.draw(scene.showing);
    drawMats(this.box, scene, seat, winners);
    foldCard(!this.box.isReplay && !winners && scene.turns <= this.box.players.length);
    drawScoreboard(this.box.players, scene.scoreboard, winners);
    document.querySelector(".ending")?.remove();
    if (scene.ending) $("now").after(ending(scene.ending));
    $("turn").textContent = scene.turns ? `Turn ${scene.turns}` : "";
  }

  /** A frame as it ends, with nothing acted out. */
  show({ scene, lastSpace }, seat, winners = null) {
    $("shown").replaceChildren();
    this.lay(scene, seat, winners);
    this.board?.ring(lastSpace);
  }

  say(text, seat = this.scene.turn, detail = "") {
    $("caption").textContent = text;
    $("detail").textContent = detail;
    $("prompt").style.setProperty("--seat", this.box.players[seat - 1]?.colour ?? "#888");
  }

  async act(frame, seat) {
    const { beats } = frame;
    for (const [n, beat] of beats.entries()) await this.beat(beat, beats.slice(n + 1), frame.scene);
    this.show(frame, seat);
  }

  async beat(beat, rest, after) {
    if (beat.kind === "turn") return pause(200);
    const reading = Math.min(500 + 18 * beat.text.length, 2200);
    const isOneOfMany = rest[0]?.kind === beat.kind;
    if (beat.kind === "roll" || beat.kind === "dial") await this.dials.turn(beat, after.showing);
    this.say(beat.text);
    if (beat.kind === "move" && this.board) return this.board.move(beat);
    if (beat.kind === "show" && beat.space !== null) {
      // A tile that ends a turn is the one to remember, so play waits for it.
      const isLast = rest.some((each) => each.kind === "turn");
      const hold = this.board.show(beat, isLast || isOneOfMany ? 1500 : 500);
      return isLast && !isOneOfMany ? hold : pause(isOneOfMany ? 120 : 330);
    }
    if (beat.kind === "show") {
      $("shown").append(card({ kind: "", face: beat.face, count: 1 }));
      return pause(isOneOfMany ? 350 : 1800);
    }
    if (beat.kind === "count" && beat.space !== null) {
      this.board.count(beat);
      return pause(260);
    }
    return pause(isOneOfMany && beat.kind !== "note" ? 150 : beat.kind === "roll" ? 450 : reading);
  }

  note(notes) {
    $("notes").textContent = notes.join("\n");
  }

  /** The story up to a turn. Only the lines that have changed are made again. */
  tell(story, before = Infinity) {
    const turns = story.filter(([number]) => number < before);
    const items = [...$("story").children].reverse();
    turns.forEach(([number, seat, text], n) => {
      if (items[n]?.lastChild.textContent === text) return;
      const player = this.box.players[seat - 1];
      const item = html("li", { style: player ? inked(player) : {} }, html("b", {}, number || "·"), html("span", {}, text));
      if (items[n]) items[n].replaceWith(item);
      else $("story").prepend(item);
    });
    for (const item of items.slice(turns.length)) item.remove();
  }
}

/** Notices across the top: each has a text, and perhaps a message in fixed type and buttons. */
export function announce(banners) {
  const wanted = JSON.stringify(banners);
  if (announce.shown === wanted) return;
  announce.shown = wanted;
  $("banners").replaceChildren(
    ...banners.map(({ text, message, buttons = [] }) =>
      html(
        "div",
        { class: message ? "banner bad" : "banner" },
        html("span", {}, text),
        buttons.map(({ label, onclick }) => html("button", { onclick }, label)),
        message && html("pre", {}, message),
      ),
    ),
  );
}
