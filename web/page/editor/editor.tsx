import { redo, undo } from "@codemirror/commands";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { Percent, Redo2, Undo2, WandSparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { Desk } from "../keeping/desk.js";
import { isRules } from "../keeping/scenario.js";
import { showChances } from "./chances.js";
import { FileActions, FileTabs } from "./files.js";
import { connect, setOtherFiles } from "./language-client.js";
import { extensionsFor, tidy } from "./setup.js";

/** Each file keeps its cursor and its undo while another is shown. */
const states = new WeakMap<Desk, Map<string, EditorState>>();
const views = new WeakMap<Desk, EditorView>();
const fromOutside = Annotation.define<boolean>();

function tidyOpenFile(desk: Desk): void {
  const view = views.get(desk);
  if (view) void tidy(view, desk.scenario.peek(), desk.openFile.peek());
}

function newState(desk: Desk, name: string, text: string): EditorState {
  const keeping = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
    desk.setText(name, state.doc.toString());
    connect();
  });
  const extensions = extensionsFor(name, () => {
    tidyOpenFile(desk);
  });
  return EditorState.create({ doc: text, extensions: [extensions, keeping] });
}

export function Editor({ desk }: { desk: Desk }): VNode {
  const { files, main } = desk.scenario.value;
  const name = desk.has(desk.openFile.value) ? desk.openFile.value : main;
  const text = files.find((file) => file.name === name)?.text ?? "";
  const target = desk.target.value;
  const holder = useRef<HTMLDivElement>(null);
  const view = useMemo(() => new EditorView(), []);

  useLayoutEffect(() => {
    holder.current?.append(view.dom);
    views.set(desk, view);
    // The first odds come first.
    const starting = setTimeout(connect, 300);
    return () => {
      clearTimeout(starting);
      view.destroy();
    };
  }, [desk, view]);

  useLayoutEffect(() => {
    setOtherFiles(files.filter((file) => file.name !== name));
  }, [files, name]);

  useLayoutEffect(() => {
    const known = states.get(desk) ?? new Map<string, EditorState>();
    states.set(desk, known);
    view.setState(known.get(name) ?? newState(desk, name, text));
    return () => {
      known.set(name, view.state);
    };
  }, [desk, name]);

  useLayoutEffect(() => {
    const { doc } = view.state;
    if (doc.length === text.length && doc.toString() === text) return;
    const wanted = view.state.toText(text);
    if (wanted.eq(doc)) return;
    view.dispatch({
      changes: { from: 0, to: doc.length, insert: wanted },
      selection: { anchor: Math.min(view.state.selection.main.head, wanted.length) },
      annotations: fromOutside.of(true),
    });
  }, [name, text]);

  useEffect(() => {
    if (!target) return;
    const line = view.state.doc.line(Math.min(target.line, view.state.doc.lines));
    // A column counts characters, and CodeMirror counts halves of those that take two units.
    const anchor =
      line.from +
      Array.from(line.text)
        .slice(0, target.column - 1)
        .join("").length;
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    view.focus();
    desk.target.value = undefined;
  }, [target]);

  return (
    <div class="editor">
      <FileTabs desk={desk} open={name} />
      <div class="toolbar">
        <button class="icon" aria-label="Undo" title="Undo" onClick={() => undo(view)}>
          <Undo2 />
        </button>
        <button class="icon" aria-label="Redo" title="Redo" onClick={() => redo(view)}>
          <Redo2 />
        </button>
        {isRules(name) && (
          <>
            <button
              class="quiet"
              title="Line up the tables and the indentation (Shift+Alt+F)"
              onClick={() => tidyOpenFile(desk)}
            >
              <WandSparkles /> Tidy
            </button>
            <button
              class="quiet"
              title="The chances of the dice or the cell at the cursor (F1)"
              onClick={() => void showChances(view)}
            >
              <Percent /> Chances
            </button>
          </>
        )}
        <FileActions desk={desk} name={name} />
      </div>
      <div class="text" ref={holder} />
    </div>
  );
}
