// Steps through a saved game: back, forward, to any moment, or by itself.

import { $ } from "./dom.js";
import { pause } from "./pace.js";
import { Stage } from "./stage.js";

export async function replay(box) {
  const stage = new Stage(box, 1);
  // The address holds the step, so that a reload or a bookmark comes back to it.
  let [shown, wanted, last] = [-1, Number(location.hash.match(/^#(\d{1,9})$/)?.[1] ?? 0), 0];
  let isRunning = false;
  let wake = () => {};

  function go(number, runs = false) {
    [wanted, isRunning] = [Math.max(0, Math.min(number, last)), runs];
    $("run").textContent = runs ? "Pause" : "Play";
    if (wanted !== shown) document.body.dataset.state = "acting";
    wake();
  }

  $("reel").hidden = false;
  $("back").onclick = () => go(wanted - 1);
  $("next").onclick = () => go(wanted + 1);
  $("run").onclick = () => go(isRunning ? wanted : wanted === last ? 0 : wanted + 1, !isRunning);
  $("moment").oninput = () => go(Number($("moment").value));
  document.addEventListener("keydown", ({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !target.matches("input, select")) go(wanted + by);
  });

  for (;;) {
    while (wanted === shown) await new Promise((done) => (wake = done));
    const step = await (await fetch(`step?number=${wanted}`)).json();
    last = $("moment").max = step.last;
    $("moment").value = wanted = Math.min(wanted, last);
    const frame = { ...step.frame, scene: { ...step.frame.scene, turns: step.turn, turn: step.mover } };
    if (shown >= 0 && step.number === shown + 1) await stage.act(frame, step.seat);
    shown = step.number;
    history.replaceState(null, "", `#${shown}`);
    stage.show(frame, step.seat, step.ending && step.winners);
    stage.tell(step.story);
    stage.note(step.notes);
    const said = step.frame.beats.findLast((beat) => beat.kind !== "turn")?.text;
    stage.say(step.ending ?? said ?? "The game begins", step.winners[0]);
    if (isRunning) await pause(250);
    if (wanted === shown) go(shown + isRunning, isRunning && shown < last);
    if (wanted === shown) document.body.dataset.state = step.ending ? "over" : "waiting";
  }
}
