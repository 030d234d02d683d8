// Starts `muster lsp` and talks to it through the library that VS Code's own client is built on.
import { spawn } from "node:child_process";
import process from "node:process";
import { URL, fileURLToPath } from "node:url";
import rpc from "vscode-jsonrpc/node.js";

export const root = new URL("../../../", import.meta.url);

export async function connect() {
  const program = process.env.MUSTER_PROGRAM ?? fileURLToPath(new URL("build/bin/muster", root));
  const server = spawn(program, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = new Promise((resolve) => server.on("exit", resolve));
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  const waiting = new Map();
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
    waiting.get(uri)?.(diagnostics);
  });
  connection.listen();
  await connection.sendRequest("initialize", { capabilities: {} });
  await connection.sendNotification("initialized", {});

  const next = (uri) => new Promise((resolve) => waiting.set(uri, resolve));
  let version = 0;
  const tell = async (method, textDocument, more) => {
    const published = next(textDocument.uri);
    await connection.sendNotification(`textDocument/${method}`, { textDocument, ...more });
    return published;
  };
  return {
    next,
    open: (uri, text) => tell("didOpen", { uri, text, languageId: "muster", version }),
    edit: (uri, text) => tell("didChange", { uri, version: ++version }, { contentChanges: [{ text }] }),
    ask: (method, uri, line = 0, character = 0) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position: { line, character } }),
    async close() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      const status = await exited;
      connection.dispose();
      return status;
    },
  };
}
