// Plays a seat: waits for news, has it acted out, asks the player, and sends the answer.

import { Asking } from "./asking.js";
import { $, html, stored } from "./dom.js";
import { Stage, announce } from "./stage.js";

const enter = (state) => (document.body.dataset.state = state);

function lostTouch(fault) {
  throw Object.assign(fault, { isNetwork: true });
}

/** At a shared screen the address holds the other seats' links after its `#`, and the page takes them in turn. */
export class Game {
  constructor() {
    const links = [location.pathname.split("/")[1], ...location.hash.slice(1).split("+")];
    this.links = links.filter((link) => /^[\w-]+$/.test(link));
    this.seats = new Map();
    this.wish = null; // What the player has asked for, until the loop sends it.
    $("tools").hidden = false;
    $("hint").onclick = () => this.want("hint");
    $("undo").onclick = () => this.want("undo");
    $("curtain").oncancel = (event) => event.preventDefault();
    document.addEventListener("keydown", ({ key }) => {
      this.usesKeys = true;
      if (key === "Escape") this.asking?.narrow([]);
    });
    document.addEventListener("pointerdown", () => (this.usesKeys = false));
  }

  async run() {
    for (;;) {
      try {
        await this.sitDown();
        for (;;) await this.take(await this.next());
      } catch (fault) {
        this.lost(fault);
        await new Promise((done) => setTimeout(done, 2000));
      }
    }
  }

  async sitDown() {
    this.stamp = this.wish = null;
    this.link ??= this.links[0];
    for (const link of this.links.length > 1 ? this.links : []) {
      const { seat, waiting } = await this.fetch(`/${link}/news`);
      this.seats.set(seat, link);
      if (seat === waiting) this.link = link;
    }
  }

  lost(fault) {
    if (fault instanceof Error && !fault.isNetwork) reportError(fault);
    this.quiet("lost");
    const gone = "This link is no longer good. Open the one that rulesrun printed.";
    announce([{ text: fault.status === 404 ? gone : "The table does not answer. Your game is saved; trying again…" }]);
  }

  async fetch(address, options) {
    const response = await fetch(address, options).catch(lostTouch);
    if (!response.ok && response.status !== 409) throw response;
    return response.json().catch(lostTouch);
  }

  want(deed, more = {}) {
    if (this.wish) return;
    this.wish = { deed, asked: { ticket: this.news.ticket, ...more } };
    if (deed === "move" && this.news.question.choices.length > 1) this.chooser = this.link;
    this.quiet("acting");
    this.waiting?.abort();
  }

  quiet(state) {
    enter(state);
    this.asking?.clear();
    this.asking = null;
    $("choices").replaceChildren();
    $("hint").disabled = $("undo").disabled = true;
  }

  /** The answer to the player's wish, or else the next news. */
  async next() {
    while (!this.wish) {
      const [epoch, seen] = JSON.parse(stored("sessionStorage", this.link)) ?? this.places?.[this.link] ?? ["", 0];
      this.waiting = new AbortController();
      try {
        const query = new URLSearchParams({ epoch, seen, stamp: this.stamp ?? "" });
        const { signal } = this.waiting;
        const news = await this.fetch(`/${this.link}/news?${query}`, { signal });
        if (!signal.aborted && !(news.stamp && news.stamp === this.stamp)) return news;
      } catch (fault) {
        if (fault.name !== "AbortError") throw fault;
      }
    }
    const { deed, asked } = this.wish;
    if (deed === "undo" && this.isOthersToUndo()) {
      this.link = this.chooser;
      asked.ticket = (await this.fetch(`/${this.link}/news`)).ticket;
    }
    if (deed === "undo" || deed === "restart") this.chooser = null;
    const body = JSON.stringify(asked);
    const headers = { "content-type": "application/json" };
    const answer = await this.fetch(`/${this.link}/${deed}`, { method: "POST", headers, body });
    this.wish = this.stamp = null;
    return answer.frames ? answer : { ...(await this.next()), ...answer };
  }

  /** Where nothing is secret, the screen has passed on by the time somebody regrets a move. */
  isOthersToUndo() {
    return Boolean(this.chooser) && this.chooser !== this.link && !this.hasHadSecrets;
  }

  mark(link, epoch, seen) {
    this.places = { ...this.places, [link]: [epoch, seen] };
    stored("sessionStorage", link, JSON.stringify([epoch, seen]));
  }

  async take(news) {
    this.quiet("acting");
    if (news.edition !== this.news?.edition) this.stage = new Stage(await this.fetch("box"), news.edition);
    const [last, { stage }, [first, ...frames]] = [this.news, this, news.frames];
    if (this.links.length > 1 && news.seat !== last?.seat && (news.hasSecrets || last?.hasSecrets)) await this.curtain(news.seat);
    // With nothing hidden, what the last seat at this screen saw need not be acted out again.
    else if (last && news.seat !== last.seat) frames.splice(0, frames.length, ...frames.slice(-1).map((each) => ({ ...each, beats: [] })));
    this.news = news;
    this.stamp = news.stamp;
    this.hasHadSecrets ||= news.hasSecrets;
    this.announce(news, last);
    if (!frames.length || frames[0].beats.length) stage.lay(first.scene, news.seat);
    // After a reload or a curtain, the story would be blank for as long as the bots' moves are acted out.
    if (frames.length && !$("story").children.length) stage.tell(news.story, first.scene.turns);
    this.mark(this.link, news.epoch, first.seen);
    for (const frame of frames) {
      await stage.act(frame, news.seat);
      stage.tell(news.story, frame.scene.turns);
      this.mark(this.link, news.epoch, frame.seen);
    }
    if (!news.stamp) return;
    stage.tell(news.story);
    this.settle(news);
  }

  announce(news, last) {
    const restart = { onclick: () => this.want("restart") };
    // A note stays up until the seat's next move.
    if (last?.ticket.split(".")[0] !== news.ticket.split(".")[0] && last?.epoch === news.epoch && last.seat === news.seat) this.notesRead = last.notes.length;
    if (last?.edition !== news.edition) this.notesRead = 0;
    announce(
      [
        news.fault && { text: "The rules went wrong here.", message: news.fault, button: "Start again", ...restart },
        news.rulesError && { text: "The rule file has changed, and has a mistake. This game goes on.", message: news.rulesError },
        news.newRules && { text: "The rule file has changed.", button: "Restart with the new rules", ...restart },
        news.trouble && { text: news.trouble },
        ...news.notes.slice(this.notesRead).slice(-3).map((text) => ({ text })),
        news.refused && { text: news.refused },
      ].filter(Boolean),
    );
    this.stage.note(news.notes);
  }

  settle(news) {
    const { stage } = this;
    const name = (seat) => stage.box.players[seat - 1].text;
    $("undo").disabled = !news.canUndo && !news.fault && !this.isOthersToUndo();
    if (news.ending) {
      stage.lay(stage.scene, news.seat, news.winners);
      const isOwn = this.links.length === 1 && news.winners.includes(news.seat);
      stage.say(isOwn ? "You win!" : news.ending, news.winners[0], isOwn ? news.ending : "");
      $("choices").append(html("button", { class: "main", onclick: () => this.want("restart") }, "Play again"));
      enter("over");
    } else if (news.question) {
      const text = this.links.length > 1 ? `${name(news.seat)}: ${news.question.text}` : news.question.text;
      this.asking = new Asking(stage, { ...news.question, text }, news.seat, ({ action }) => this.want("move", { action }));
      $("hint").disabled = news.question.choices.length < 2;
      if (news.question.choices.some(({ action }) => action === news.hinted)) this.asking.hint(news.hinted);
      if (this.usesKeys) document.querySelector(".hinted[tabindex], .lit[tabindex], .choice")?.focus();
      enter("asking");
    } else if (this.seats.has(news.waiting) && !news.fault) {
      const pass = () => {
        [this.link, this.stamp] = [this.seats.get(news.waiting), null];
        this.quiet("acting");
        this.waiting?.abort();
      };
      if (!news.hasSecrets) return pass();
      stage.say(`${name(news.waiting)} is next`, news.waiting);
      $("choices").append(html("button", { class: "main", onclick: pass }, "Hide my secrets"));
      enter("passing");
    } else {
      const seat = news.waiting ?? stage.scene.turn;
      stage.say(news.fault ? "The game cannot go on" : news.waiting ? `Waiting for ${name(seat)}…` : `${name(seat)} is playing…`, seat);
      enter("waiting");
    }
  }

  async curtain(seat) {
    const name = this.stage.box.players[seat - 1].text;
    $("whom").textContent = `Pass the screen to ${name}`;
    $("lift").textContent = `I am ${name}`;
    for (const id of ["mats", "story"]) $(id).replaceChildren();
    $("curtain").showModal();
    enter("curtain");
    await new Promise((done) => ($("curtain").onclose = $("lift").onclick = done));
    enter("acting");
    $("curtain").close();
  }
}
