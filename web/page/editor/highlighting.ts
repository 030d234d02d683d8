// Colours rules by the patterns of the VS Code extension, so that there is one list of keywords.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

import grammar from "../../../editors/vscode/muster.tmLanguage.json";

/** By the first word of a TextMate scope. */
const tagOfSort = {
  comment: tags.comment,
  string: tags.string,
  storage: tags.definitionKeyword,
  entity: tags.className,
  keyword: tags.keyword,
  constant: tags.number,
  punctuation: tags.separator,
};

interface Pattern {
  match?: string;
  begin?: string;
  include?: string;
  name?: string;
  captures?: Record<string, { name: string }>;
  patterns?: Pattern[];
}

export interface Span {
  from: number;
  to: number;
  sort: string;
}

function lineReader(listed: Pattern[]): (line: string) => Span[] {
  const patterns = listed.map((each): Pattern =>
    each.include ? grammar.repository.numbers : each,
  );
  const readers = patterns.map((pattern) => ({
    regex: new RegExp(pattern.match ?? pattern.begin ?? "", "duy"),
    scopes: Object.entries(pattern.captures ?? { 0: { name: pattern.name ?? "" } }),
    inside: pattern.patterns && lineReader(pattern.patterns),
  }));
  return (line) => {
    const spans: Span[] = [];
    for (let at = 0; at < line.length;) {
      let end = at + 1;
      for (const { regex, scopes, inside } of readers) {
        regex.lastIndex = at;
        const found = regex.exec(line);
        if (!found) continue;
        if (inside) return inside(line);
        for (const [group, { name }] of scopes) {
          const [from, to] = found.indices?.[Number(group)] ?? [at, at];
          spans.push({ from, to, sort: name.replace(/\..*/, "") });
        }
        end = Math.max(regex.lastIndex, end);
        break;
      }
      at = end;
    }
    return spans;
  };
}

const readLine = lineReader(grammar.patterns as Pattern[]);
const LONGEST_COLOURED = 2000;

export function spansOf(line: string): Span[] {
  return line.length > LONGEST_COLOURED ? [] : readLine(line);
}

const language = StreamLanguage.define<{ spans: Span[] }>({
  name: "muster",
  startState: () => ({ spans: [] }),
  token(stream, state) {
    if (stream.sol()) state.spans = spansOf(stream.string);
    const next = state.spans.find(({ to }) => to > stream.pos);
    const isInside = next !== undefined && next.from <= stream.pos;
    stream.pos = isInside ? next.to : (next?.from ?? stream.string.length);
    return isInside ? `muster_${next.sort}` : null;
  },
  tokenTable: Object.fromEntries(
    Object.entries(tagOfSort).map(([sort, tag]) => [`muster_${sort}`, tag]),
  ),
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ },
});

const colours = HighlightStyle.define(
  Object.entries(tagOfSort).map(([sort, tag]) => ({ tag, class: `syntax-${sort}` })),
);

export const highlighting: Extension = [language, syntaxHighlighting(colours)];
