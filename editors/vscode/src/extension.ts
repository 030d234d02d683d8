import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("muster");
  const command = settings.get<string>("program", "muster");
  const folders = settings.get<string[]>("searchPath", []);
  // A roster can change in a spreadsheet while its ruleset stays open here.
  const watcher = workspace.createFileSystemWatcher("**/*.{rules,csv,tsv}");
  context.subscriptions.push(watcher);
  client = new LanguageClient(
    "muster",
    "Muster",
    { command, args: ["lsp", ...folders.flatMap((folder) => ["--path", folder])] },
    { documentSelector: [{ language: "muster" }], synchronize: { fileEvents: watcher } },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`'${command}' did not start. Give its path in the setting muster.program.`);
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
