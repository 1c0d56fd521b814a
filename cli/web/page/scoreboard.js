// The scoreboard above the question, for a game that has a score.

import { $, html, inked } from "./dom.js";

/** `winners` are given once the game is over. Then the winners come first. */
export function drawScoreboard(players, scoreboard, winners) {
  const rows = (scoreboard?.scores ?? []).map((score, n) => ({ score, seat: n + 1, hasWon: Boolean(winners?.includes(n + 1)) }));
  const entry = ({ score, seat, hasWon }) =>
    html("span", { class: "score", "data-seat": seat, style: inked(players[seat - 1]) }, hasWon && "★ ", `${players[seat - 1].text} `, html("b", {}, String(score)));
  const entries = rows.filter(({ score }) => score !== null).sort((a, b) => b.hasWon - a.hasWon).map(entry);
  $("scores").replaceChildren(...(entries.length ? [html("small", {}, scoreboard.name), ...entries] : []));
}
