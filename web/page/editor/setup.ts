// How CodeMirror behaves in each sort of file.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";

import { isRules, sourceOf, type Scenario } from "../keeping/scenario.js";
import { announce } from "../widgets/notices.js";
import { asFailure } from "../work/messages.js";
import { run } from "../work/pool.js";
import { highlighting } from "./highlighting.js";
import { languageHelp } from "./language-client.js";
import { pastingTables } from "./pasting.js";

/** What hovering does, for a keyboard or a finger. */
export function showChances(view: EditorView): boolean {
  view.focus();
  const { from, empty } = view.state.selection.main;
  // A cursor is often just after what has been typed.
  const isAfter =
    empty &&
    /^\s?$/.test(view.state.sliceDoc(from, from + 1)) &&
    from > view.state.doc.lineAt(from).from;
  activateHover(view, isAfter ? from - 1 : from, 1, {
    until: (transaction) => transaction.docChanged || transaction.selection !== undefined,
  });
  return true;
}

export async function tidy(view: EditorView, scenario: Scenario, name: string): Promise<void> {
  const { doc, selection } = view.state;
  try {
    const text = await run("format", { ruleset: name, files: sourceOf(scenario).files });
    if (view.state.doc !== doc) return;
    const tidied = view.state.toText(text);
    const line = Math.min(doc.lineAt(selection.main.head).number, tidied.lines);
    if (tidied.eq(doc)) return;
    view.dispatch({
      changes: { from: 0, to: doc.length, insert: tidied },
      selection: { anchor: tidied.line(line).to },
      userEvent: "format",
      scrollIntoView: true,
    });
  } catch (error) {
    const { name: sort, message } = asFailure(error);
    announce(
      sort === "BadRules" ? "A file can be tidied only once it has no errors." : message,
      "error",
    );
  }
}

const indenting = indentService.of((context, position) => {
  const above = context.lineAt(position, -1);
  return context.lineIndent(above.from, -1) + (/\{\s*$/.test(above.text) ? context.unit : 0);
});

/** Tab is left to move the focus, so that the keyboard is never trapped. */
export function extensionsFor(name: string, onTidy: () => void): Extension {
  const plain = [
    lineNumbers(),
    highlightActiveLine(),
    highlightSpecialChars(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${name}`, tabindex: "0" }),
  ];
  if (!isRules(name)) return plain;
  const tidyKey = {
    key: "Shift-Alt-f",
    run() {
      onTidy();
      return true;
    },
  };
  return [
    keymap.of([tidyKey, { key: "F1", run: showChances }, ...closeBracketsKeymap, ...lintKeymap]),
    plain,
    highlighting,
    indenting,
    bracketMatching(),
    closeBrackets(),
    pastingTables,
    languageHelp(name),
  ];
}
