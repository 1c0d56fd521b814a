// The small dialogs in which a player confirms an undo or types a name.

import { $, html } from "./dom.js";

/** Resolves to whether the player went ahead. `submit` may keep the dialog open by giving a complaint. */
function ask(title, content, verb, submit = async () => "") {
  const complaint = html("p", { class: "complaint", role: "alert" });
  const cancel = html("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const onsubmit = async (event) => {
    event.preventDefault();
    complaint.textContent = await submit();
    if (!complaint.textContent) dialog.close("yes");
  };
  const buttons = html("div", { class: "buttons" }, cancel, html("button", { class: "main" }, verb));
  const dialog = html("dialog", { class: "ask" }, html("form", { onsubmit }, html("h2", {}, title), content, complaint, buttons));
  $("curtain").before(dialog);
  dialog.showModal();
  return new Promise((done) => {
    dialog.onclose = () => {
      dialog.remove();
      done(dialog.returnValue === "yes");
    };
  });
}

export const confirmUndo = ({ text, others }) => ask("Undo?", html("p", {}, text), others.length ? "Ask the others" : "Go back");

/** `seats` have a `label` and a `name`. `rename` takes one of them and its new name, and gives a complaint or nothing. */
export function askNames(seats, rename) {
  const inputs = seats.map(({ name }) => html("input", { value: name, maxlength: 40, autocomplete: "off" }));
  const fields = seats.map(({ label }, n) => html("label", {}, label, inputs[n]));
  return ask(seats.length > 1 ? "Who is playing?" : "What is your name?", fields, "Save", async () => {
    for (const [n, seat] of seats.entries()) {
      const complaint = inputs[n].value !== seat.name && (await rename(seat, inputs[n].value));
      if (complaint) return complaint;
      seat.name = inputs[n].value;
    }
    return "";
  });
}
