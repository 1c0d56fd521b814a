// Connects VS Code to `rulesrun lsp`.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("rulesrun").get("command"), args: ["lsp"] };
  client = new LanguageClient("rulesrun", "rulesrun", server, { documentSelector: [{ language: "rules" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
