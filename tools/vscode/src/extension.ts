import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { serverPath } from "./server_path";

let client: LanguageClient | undefined;
// Starts and stops take turns, so that two quick changes of the setting cannot leave two servers running.
let turn: Promise<void> = Promise.resolve();

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // Stopping fails if the server has died or does not answer, and the client then ends the process itself.
  await old?.stop().catch(() => undefined);
}

async function start(output: vscode.OutputChannel): Promise<void> {
  const command = serverPath(
    vscode.workspace.getConfiguration("tween").get<string>("tweenc"),
    vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
  );
  const next = new LanguageClient(
    "tween",
    "Tween",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "tween" }], outputChannel: output },
  );
  try {
    await next.start();
    client = next;
  } catch {
    void vscode.window.showErrorMessage(`Could not start "${command} lsp". Set tween.tweenc to the path of tweenc.`);
  }
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("Tween");
  const restart = (): Promise<void> => (turn = turn.then(stop).then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("tween.restartServer", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("tween.tweenc")) void restart();
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}
