import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("muster");
  const command = settings.get<string>("program", "muster");
  const folders = settings.get<string[]>("searchPath", []);
  client = new LanguageClient(
    "muster",
    "Muster",
    { command, args: ["lsp", ...folders.flatMap((folder) => ["--path", folder])] },
    { documentSelector: [{ language: "muster" }] },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`'${command}' did not start. Give its path in the setting muster.program.`);
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  let started = start();
  // Trusting a folder brings in its search path, and counts as a change.
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("muster")) started = started.then(deactivate).then(start);
    }),
  );
  await started;
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
