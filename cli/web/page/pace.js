// How long things take. Reduced motion stills the movement, but leaves the time to see what happened.

import { $, stored } from "./dom.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");
$("pace").value = stored("localStorage", "pace") ?? "1";
$("pace").onchange = () => stored("localStorage", "pace", $("pace").value);

const scaled = (milliseconds) => milliseconds * Number($("pace").value);

export async function pause(milliseconds) {
  if (scaled(milliseconds)) await new Promise((done) => setTimeout(done, scaled(milliseconds)));
  // What is shown once must not go by while nobody is looking.
  if (scaled(1) && document.hidden) {
    await new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));
  }
  if (scaled(1) && $("rules").open) await new Promise((done) => $("rules").addEventListener("close", done, { once: true }));
}

export function animate(element, frames, milliseconds, easing = "ease-in-out") {
  if (scaled(1) && !still.matches) element.animate(frames, { duration: scaled(milliseconds), easing });
  return pause(milliseconds);
}
