// How CodeMirror behaves in each sort of file.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type KeyBinding,
} from "@codemirror/view";

import { isRules, sourceOf, type Scenario } from "../keeping/scenario.js";
import { announce } from "../widgets/notices.js";
import { asFailure } from "../work/messages.js";
import { run } from "../work/pool.js";
import { noteAtCursor, showChances } from "./chances.js";
import { highlighting } from "./highlighting.js";
import { languageHelp } from "./language-client.js";
import { pastingIntoCsv, pastingTables } from "./pasting.js";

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
  const isNewLine = context.simulatedBreak === position;
  if (position === 0) return 0;
  const above = context.lineAt(isNewLine ? position : position - 1, -1);
  const levels =
    Number(/\{\s*$/.test(above.text)) - Number(/^\s*\}/.test(context.textAfterPos(position)));
  // Only a table's own rows are set in.
  const indent =
    context.lineIndent(above.from, -1) -
    (above.text.trim() === "" && /^\s*\|/.test(context.lineAt(Math.max(above.from - 1, 0), -1).text)
      ? context.unit
      : 0);
  return Math.max(indent + levels * context.unit, 0);
});

function bound(key: string, act: (view: EditorView) => unknown): KeyBinding {
  return {
    key,
    run(view) {
      act(view);
      return true;
    },
  };
}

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
  if (!isRules(name)) return [plain, pastingIntoCsv];
  return [
    keymap.of([bound("Shift-Alt-f", onTidy), bound("F1", showChances), ...lintKeymap]),
    noteAtCursor,
    plain,
    highlighting,
    indenting,
    bracketMatching(),
    indentOnInput(),
    pastingTables,
    languageHelp(name),
  ];
}
