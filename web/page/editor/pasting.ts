// Turns a table that is pasted from a spreadsheet, a web page or Markdown into aligned rows.
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { run } from "../work/pool.js";

function wordsOf(node: Node): string {
  return (node.textContent ?? "").replace(/\s+/g, " ").trim();
}

/** A merged cell's text goes in each place that it covers. */
function cellsOf(table: HTMLTableElement): string[][] {
  const grid = Array.from(table.rows, (): (string | undefined)[] => []);
  [...table.rows].forEach((row, top) => {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top]?.[left] !== undefined) left += 1;
      for (const covered of grid.slice(top, top + Math.max(cell.rowSpan, 1)))
        for (let across = 0; across < cell.colSpan; across += 1)
          covered[left + across] = wordsOf(cell);
    }
  });
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  return grid.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
}

/** Null unless the HTML has one table of several cells. Any other words are kept, as comments. */
function fromHtml(html: string): { comments: string; rows: string } | null {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const [table, another] = body.querySelectorAll("table");
  if (!table || another || table.querySelectorAll("td, th").length < 2) return null;
  for (const unseen of body.querySelectorAll("style, script")) unseen.remove();
  // These are the marks of footnotes.
  for (const link of body.querySelectorAll("sup a")) link.closest("sup")?.remove();
  for (const gap of body.querySelectorAll("br, p, div, li")) {
    gap.before(" ");
    gap.after(" ");
  }
  const remarks = table.caption ? [wordsOf(table.caption)] : [];
  const first = table.rows.item(0);
  if (first?.cells.length === 1 && (first.cells.item(0)?.colSpan ?? 1) > 1) {
    remarks.push(wordsOf(first));
    first.remove();
  }
  const rows = cellsOf(table).filter((row) => row.some(Boolean));
  table.replaceWith(" ");
  return {
    comments: [wordsOf(body), ...remarks]
      .filter(Boolean)
      .map((words) => `  # ${words}\n`)
      .join(""),
    rows: rows
      .map((row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`)
      .join(""),
  };
}

/** The whole lines that a range is on, and the rows of a table that touch them. */
function surroundings(
  { doc }: EditorState,
  from: number,
  to: number,
): { start: number; end: number } {
  const isRow = (line: number): boolean =>
    line >= 1 && line <= doc.lines && /^\s*\|/.test(doc.line(line).text);
  let [first, last] = [doc.lineAt(from).number, doc.lineAt(to).number];
  while (isRow(first - 1)) first -= 1;
  while (isRow(last + 1)) last += 1;
  return { start: doc.line(first).from, end: doc.line(last).to };
}

/** It goes in as it came, so that nothing waits for the worker and one undo gives the raw text. */
async function insert(view: EditorView, comments: string, pasted: string): Promise<void> {
  const { from } = view.state.selection.main;
  view.dispatch(view.state.replaceSelection(comments + pasted), {
    userEvent: "input.paste",
    scrollIntoView: true,
  });
  const { state } = view;
  const to = state.selection.main.head;
  const [before, after] = [
    state.sliceDoc(state.doc.lineAt(from).from, from),
    state.sliceDoc(to, state.doc.lineAt(to).to),
  ];
  const isRow = (text: string): boolean => /^\s*\|/.test(text);
  // In the middle of a row, what is pasted is that row's cells.
  if (isRow(before) && after.trim() !== "") return;
  const { start, end } = surroundings(state, from, to);
  const [head, tail] = [state.sliceDoc(start, from), state.sliceDoc(to, end)];
  const joinsAbove = comments === "" && (isRow(before) || before.trim() === "");
  const joinsBelow = isRow(after) || after.trim() === "";
  const rows = await run("align", {
    above: joinsAbove ? `${head}\n` : "",
    pasted,
    below: joinsBelow ? tail : "",
  });
  if (rows === null || view.state.doc !== state.doc) return;
  const lead = joinsAbove || head.trim() === "" ? "" : `${head.trimEnd()}\n`;
  const text = lead + comments + rows.trimEnd();
  view.dispatch({
    changes: { from: start, to: end, insert: joinsBelow ? text : `${text}\n${tail}` },
    selection: { anchor: start + text.length },
    userEvent: "format",
  });
}

export const pastingTables: Extension = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    if (!clipboardData || view.state.selection.ranges.length > 1) return false;
    const plain = clipboardData.getData("text/plain");
    const table = fromHtml(clipboardData.getData("text/html"));
    // Rules can have a tab before each comment.
    const mayBeTable = /\S\t|\|.*\r?\n.*\|/.test(plain) && !/\t# /.test(plain);
    if (!table && !mayBeTable) return false;
    // If the worker fails, the table stays as it was pasted, which the compiler reads as well.
    insert(view, table?.comments ?? "", table?.rows ?? plain).catch(() => undefined);
    return true;
  },
});

/** Rows from a spreadsheet take the separator of the file's header. */
export const pastingIntoCsv: Extension = EditorView.clipboardInputFilter.of((text, { doc }) => {
  const header = doc.line(1).text;
  const separator = header.includes("\t")
    ? undefined
    : /[,;]/.exec(header.replace(/"[^"]*"/g, ""))?.[0];
  if (!separator || !text.includes("\t")) return text;
  // A spreadsheet has already put quotation marks round a cell of several lines.
  const cells = /"(?:[^"]|"")*"(?=[\t\r\n]|$)|[^\t\r\n]+|\t/g;
  return text.replace(cells, (cell) => {
    if (cell === "\t") return separator;
    return cell.includes(separator) && !/^".*"$/s.test(cell)
      ? `"${cell.replaceAll('"', '""')}"`
      : cell;
  });
});
