// Opens the table as a game or as a replay.

import { Game } from "./game.js";
import { replay } from "./replay.js";
import { announce } from "./stage.js";

try {
  const box = await (await fetch("box")).json();
  await (box.isReplay ? replay(box) : new Game().run());
} catch (fault) {
  announce([{ text: "The table does not answer. Start rulesrun again, and open the link that it prints." }]);
  throw fault;
}
