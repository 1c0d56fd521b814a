// Hides the table while a shared screen is passed on. Only a deliberate press of its own button lifts it.

import { $ } from "./dom.js";

const QUIET = 600; // Milliseconds without a tap or a key, after which the next is not the tail of a double one.

let lastTapY = 0;
document.addEventListener("pointerdown", ({ clientY }) => (lastTapY = clientY), true);

/** The second half of a double tap would land on whatever has just appeared under the finger. */
export function ignoreDoubleTap() {
  const ignore = (event) => event.detail > 1 && event.stopPropagation();
  document.addEventListener("click", ignore, true);
  setTimeout(() => document.removeEventListener("click", ignore, true), QUIET);
}

/** Resolves once the player of that name has said that they hold the screen. */
export async function drawCurtain(name) {
  const [curtain, lift, drawn] = [$("curtain"), $("lift"), new AbortController()];
  const options = { capture: true, signal: drawn.signal };
  let timer;
  const holdOff = () => {
    lift.disabled = true;
    clearTimeout(timer);
    timer = setTimeout(() => (lift.disabled = false), QUIET);
  };
  for (const id of ["mats", "scores", "story", "shown", "caption", "detail"]) $(id).replaceChildren();
  $("whom").textContent = `Pass the screen to ${name}`;
  lift.textContent = `I am ${name}`;
  curtain.className = lastTapY > innerHeight / 2 ? "high" : "low"; // Away from the finger.
  holdOff();
  document.addEventListener("pointerdown", () => lift.disabled && holdOff(), options);
  document.addEventListener("keydown", (event) => (event.key === "Escape" || event.repeat) && event.preventDefault(), options);
  // Browsers close a dialog at a second Escape or at the Back gesture, whatever the page says.
  curtain.addEventListener("close", () => curtain.open || curtain.showModal(), options);
  curtain.showModal();
  await new Promise((done) => (lift.onclick = done));
  drawn.abort();
  curtain.close();
  ignoreDoubleTap();
}
