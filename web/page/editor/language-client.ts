// Joins CodeMirror's client to Muster's language server, which has a worker of its own.
import { autocompletion } from "@codemirror/autocomplete";
import {
  hoverTooltips,
  jumpToDefinitionKeymap,
  LSPClient,
  serverCompletion,
  serverDiagnostics,
  type Transport,
} from "@codemirror/lsp-client";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import DOMPurify from "dompurify";

import type { ScenarioFile } from "../keeping/scenario.js";
import { Channel } from "../work/channel.js";

const FOLDER = "/scenario/";
/** A note can quote a stranger's rules, so it gets no links, pictures or attributes. */
const NOTE_TAGS = "p br em strong code pre ul ol li table thead tbody tr th td".split(" ");

const client = new LSPClient({
  timeout: 30_000,
  sanitizeHTML: (html) => DOMPurify.sanitize(html, { ALLOWED_TAGS: NOTE_TAGS, ALLOWED_ATTR: [] }),
  extensions: [
    serverCompletion(),
    // Enter starts a new line, unless one has moved into the list.
    autocompletion({ selectOnOpen: false }),
    hoverTooltips(),
    serverDiagnostics(),
    keymap.of(jumpToDefinitionKeymap),
  ],
});

let channel: Channel | undefined;
let files: Record<string, string> = {};
let filesSent: typeof files | undefined;

function transportOver(worker: Channel): Transport {
  const handlers = new Set<(message: string) => void>();
  return {
    send(message) {
      const changed = files === filesSent ? undefined : (filesSent = files);
      worker.call("tellServer", { message, files: changed }).then(
        (replies) => {
          for (const reply of replies) for (const handle of handlers) handle(reply);
        },
        // The odds meet the same trouble and report it. The next edit starts another server.
        () => {
          worker.close();
        },
      );
    },
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
  };
}

/** Starts the server, unless it is running. */
export function connect(): void {
  if (channel && !channel.isClosed) return;
  if (channel) client.disconnect();
  filesSent = undefined;
  channel = new Channel();
  client.connect(transportOver(channel));
}

/** Those that the open one may read. */
export function setOtherFiles(others: readonly ScenarioFile[]): void {
  const next = Object.fromEntries(
    others.map(({ name, text }) => [FOLDER + name, text.replaceAll("\0", "\uFFFD")]),
  );
  const paths = new Set([...Object.keys(files), ...Object.keys(next)]);
  if ([...paths].every((path) => files[path] === next[path])) return;
  files = next;
  client.notification("workspace/didChangeWatchedFiles", { changes: [] });
}

export function languageHelp(name: string): Extension {
  const path = (FOLDER + name).split("/").map((part) => encodeURIComponent(wellFormed(part)));
  return client.plugin(`file://${path.join("/")}`, "muster");
}

/** Half of a surrogate pair cannot be put in a URI. */
function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, "\uFFFD");
}
