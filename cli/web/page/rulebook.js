// Lays out the rulebook: whole in its dialog, and in short on the how-to-play card.

import { $, html } from "./dom.js";
import { inlinePicture } from "./pictures.js";

const ON_CARD = ["changes", "aim", "turn", "spaces"];

function passage({ title, text, details, picture }) {
  return html("li", {}, inlinePicture(picture), title && html("b", {}, `${title}. `), text, details.length > 0 && html("ul", {}, details.map(passage)));
}

function section({ heading, passages, ordered }) {
  const kind = passages.length === 1 ? "only" : null;
  return html("section", {}, html("h3", {}, heading), html(ordered ? "ol" : "ul", { class: kind }, passages.map(passage)));
}

export function showRulebook({ subtitle, sections }) {
  $("about").textContent = subtitle;
  $("rulebook").replaceChildren(...sections.map(section));
  const more = html("button", { onclick: () => $("read").click() }, "All the rules");
  $("card").replaceChildren(...sections.filter(({ key }) => ON_CARD.includes(key)).map(section), more);
}

/** The card lies open through the first round. After that it is the player's to open. */
export function foldCard(isFirstRound) {
  if (foldCard.was !== isFirstRound) $("howto").open = foldCard.was = isFirstRound;
}
