// What hovering shows, for a keyboard or a finger.
import { LSPPlugin } from "@codemirror/lsp-client";
import { StateEffect, StateField } from "@codemirror/state";
import { showTooltip, type EditorView, type Tooltip } from "@codemirror/view";

import { connect } from "./language-client.js";

const NOTHING = "Put the cursor on some dice, on a cell of rolls, or on a name.";

const show = StateEffect.define<Tooltip>();

/** CodeMirror's own hover is given up if a message arrives while it waits, as one does after typing. */
export const noteAtCursor = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, docChanged, selection }) {
    return effects.find((each) => each.is(show))?.value ?? (docChanged || selection ? null : shown);
  },
  provide: (field) => showTooltip.from(field),
});

export async function showChances(view: EditorView): Promise<void> {
  view.focus();
  connect();
  const plugin = LSPPlugin.get(view);
  if (!plugin) return;
  const { doc, selection } = view.state;
  const { from, empty } = selection.main;
  // A cursor is often just after what has been typed.
  const isAfter =
    empty && /^\s?$/.test(doc.sliceString(from, from + 1)) && from > doc.lineAt(from).from;
  plugin.client.sync();
  const note = await plugin.client
    .request<unknown, { contents: { value: string } } | null>("textDocument/hover", {
      textDocument: { uri: plugin.uri },
      position: plugin.toPosition(isAfter ? from - 1 : from),
    })
    .catch(() => null);
  if (view.state.doc !== doc) return;
  const dom = Object.assign(document.createElement("div"), {
    className: "cm-lsp-documentation",
    role: "status",
    innerHTML: plugin.docToHTML(note?.contents.value ?? NOTHING, "markdown"),
  });
  view.dispatch({ effects: show.of({ pos: from, create: () => ({ dom }) }) });
}
