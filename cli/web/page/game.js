// Plays a seat: waits for news, has it acted out, asks the player, and sends the answer.

import { Asking } from "./asking.js";
import { drawCurtain, ignoreDoubleTap } from "./curtain.js";
import { askNames, confirmUndo } from "./dialogs.js";
import { $, html, stored } from "./dom.js";
import { Picking } from "./picking.js";
import { Placing } from "./placing.js";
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
    $("undo").onclick = () => this.undo().catch((fault) => this.lost(fault));
    $("name").onclick = () => this.rename();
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
    // After a break the server may be a new one, and the screen may be in other hands.
    this.stamp = this.wish = this.news = this.holder = null;
    this.link ??= this.links[0];
    for (const link of this.isShared ? this.links : []) {
      const { seat, waiting } = await this.fetch(`/${link}/news`);
      this.seats.set(seat, link);
      if (seat === waiting) this.link = link;
    }
  }

  get isShared() {
    return this.links.length > 1;
  }

  nameOf(seat) {
    return this.stage.box.players[seat - 1].text;
  }

  lost(fault) {
    if (fault instanceof Error && !fault.isNetwork) reportError(fault);
    this.quiet("lost");
    const gone = "This link is no longer good. Open the one that rulesrun printed.";
    const advice = this.trouble || "The game is saved: if rulesrun has stopped, “rulesrun play --resume --web” brings it back here.";
    announce([{ text: fault.status === 404 ? gone : `The table does not answer; trying again… ${advice}` }]);
  }

  post(link, deed, asked) {
    const headers = { "content-type": "application/json" };
    return this.fetch(`/${link}/${deed}`, { method: "POST", headers, body: JSON.stringify(asked) });
  }

  async fetch(address, options) {
    const response = await fetch(address, options).catch(lostTouch);
    if (!response.ok && response.status !== 409) throw response;
    return response.json().catch(lostTouch);
  }

  want(deed, more = {}, link = this.link) {
    if (this.wish || !this.news) return;
    this.wish = { deed, link, asked: { ticket: this.news.ticket, ...more } };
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
    const { deed, link, asked } = this.wish;
    if (deed === "undo" || deed === "restart") this.chooser = null;
    const answer = await this.post(link, deed, asked);
    if (deed === "restart" && answer.frames) await this.leaveResult(answer.atLastResult);
    this.wish = this.stamp = null;
    if (!answer.frames) return { ...(await this.next()), ...answer };
    // What is sent to another seat of this screen is not for the eyes of whoever holds it.
    return link === this.link ? answer : this.next();
  }

  /** The seats that share this screen go on to the next game together. */
  async leaveResult(seats) {
    for (const link of seats.map((seat) => this.seats.get(seat)).filter(Boolean)) {
      await this.post(link, "restart", { ticket: (await this.fetch(`/${link}/news`)).ticket });
    }
  }

  async undo() {
    const link = this.isOthersToUndo() ? this.chooser : this.link;
    const { state } = document.body.dataset;
    enter("acting");
    const { ticket, undo, fault } = link === this.link ? this.news : await this.fetch(`/${link}/news`);
    enter(state);
    if (undo?.is_far && !fault && !(await confirmUndo(undo))) return;
    this.want("undo", { ticket }, link);
  }

  rename() {
    if (!this.news) return;
    const held = this.isShared ? [...this.seats] : [[this.news.seat, this.link]];
    const seats = held.map(([seat, link]) => ({ link, label: this.stage.box.seats[seat - 1], name: this.news.names[seat - 1] }));
    const send = ({ link }, name) => this.post(link, "name", { name }).then(({ refused }) => refused, () => "The table does not answer.");
    askNames(seats, send);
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
    const isNewGame = news.edition !== this.news?.edition;
    if (isNewGame) {
      this.holder = null;
      this.hasHadSecrets = false;
      if (await this.skipToNextPerson(news)) return;
      this.stage = new Stage(await this.fetch(`/${this.link}/box`), news.edition);
    } else if (String(news.names) !== String(this.news.names)) this.stage.box = await this.fetch(`/${this.link}/box`);
    const [last, { stage }, [first, ...frames]] = [isNewGame ? null : this.news, this, news.frames];
    if (news.seat !== last?.seat) this.holder = null;
    const isLeavingSecrets = last?.hasSecrets && news.seat !== last.seat;
    if (this.isShared && !this.holder && !news.ending && (news.hasSecrets || isLeavingSecrets)) await this.curtain(news.seat);
    // With nothing hidden, what the last seat at this screen saw need not be acted out again.
    else if (last && news.seat !== last.seat) frames.splice(0, frames.length, ...frames.slice(-1).map((each) => ({ ...each, beats: [] })));
    this.news = news;
    this.stamp = news.stamp;
    this.hasHadSecrets ||= news.hasSecrets;
    this.trouble = news.trouble;
    $("name").hidden = !news.seat;
    this.announce(news);
    if (!frames.length || frames[0].beats.length) stage.show(first, news.seat);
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

  /** A shared screen opens a game with the person who must act, so that nobody is handed it for nothing. */
  async skipToNextPerson({ seat, waiting, hasSecrets, winners, ending, fault, stamp }) {
    if (!this.isShared || !hasSecrets || waiting === seat || ending || winners.length || fault) return false;
    if (this.seats.has(waiting)) [this.link, this.stamp] = [this.seats.get(waiting), null];
    else if (stamp && !waiting) this.stamp = stamp;
    else return false;
    return true;
  }

  /** The banner that asks this screen's seats to agree to an undo, or says whom it waits for. */
  undoBanner({ undoRequest: asked, seat: own }) {
    if (!asked) return null;
    const linkOf = (seat) => (seat === own ? this.link : this.seats.get(seat));
    const answer = (label, seat, agrees) => ({ label, onclick: () => this.want("agree", { token: asked.token, agrees }, linkOf(seat)) });
    const seat = asked.waitingFor.find(linkOf);
    const text = `${this.nameOf(asked.seat)} asks to undo. ${asked.text}`;
    if (seat) {
      const buttons = [answer(this.isShared ? `${this.nameOf(seat)} agrees` : "Agree", seat, true), answer("No", seat, false)];
      return { text, buttons, key: asked.token };
    }
    const buttons = linkOf(asked.seat) ? [answer("Never mind", asked.seat, false)] : [];
    return { text: `${text} Waiting for ${asked.waitingFor.map((each) => this.nameOf(each)).join(" and ")} to agree.`, buttons, key: asked.token };
  }

  announce(news) {
    const restart = (label) => [{ label, onclick: () => this.want("restart") }];
    announce(
      [
        news.fault && { text: "The rules went wrong here.", message: news.fault, buttons: restart("Start again") },
        news.rulesError && { text: "The rule file has changed, and has a mistake. This game goes on.", message: news.rulesError },
        news.newRules && { text: "The rule file has changed.", buttons: restart("Restart with the new rules") },
        news.trouble && { text: news.trouble },
        ...news.newNotes.slice(-3).map((text) => ({ text })),
        this.undoBanner(news),
        news.notice && { text: news.notice },
        news.refused && { text: news.refused },
      ].filter(Boolean),
    );
    this.stage.note(news.notes);
  }

  settle(news) {
    const { stage } = this;
    const name = (seat) => this.nameOf(seat);
    const isLeft = news.atLastResult.includes(news.seat); // The others have gone on to the next game.
    const isOwnUndo = news.undo?.turn && !news.fault && !this.isOthersToUndo();
    $("undo").textContent = isOwnUndo && news.undo.turn < stage.scene.turns ? `Undo to turn ${news.undo.turn}` : "Undo";
    $("undo").disabled = Boolean(news.undoRequest) || isLeft || (!news.canUndo && !news.fault && !this.isOthersToUndo());
    if (news.ending) {
      stage.lay(stage.scene, news.seat, news.winners);
      const isOwn = !this.isShared && news.winners.includes(news.seat);
      const headline = news.winners.length === 1 ? `${name(news.winners[0])} wins!` : "The game is over";
      stage.say(isOwn ? "You win!" : headline, news.winners[0], news.ending);
      $("choices").append(html("button", { class: "main", onclick: () => this.want("restart") }, isLeft ? "Join the next game" : "Play again"));
      ignoreDoubleTap();
      enter("over");
    } else if (news.question) {
      const text = this.isShared ? `${name(news.seat)}: ${news.question.text}` : news.question.text;
      const Asker = news.question.pool.length ? Picking : news.question.choices.some(({ placing }) => placing) ? Placing : Asking;
      this.asking = new Asker(stage, { ...news.question, text }, news.seat, ({ action }) => this.want("move", { action }));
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
      const detail = news.atLastResult.includes(seat) ? `${name(seat)} is still looking at the last game.` : "";
      stage.say(news.fault ? "The game cannot go on" : news.waiting ? `Waiting for ${name(seat)}…` : `${name(seat)} is playing…`, seat, detail);
      enter("waiting");
    }
  }

  async curtain(seat) {
    enter("curtain");
    await drawCurtain(this.nameOf(seat));
    this.holder = seat; // Who has said that they hold the screen.
    enter("acting");
  }
}
