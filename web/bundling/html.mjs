import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { web } from "./places.mjs";

/** The whole page. What is `packed` lies in elements of its own, which are not parsed as script. */
export function html({ script, style }, packed) {
  // Within a script, this would change where HTML looks for the end.
  const code = script.replaceAll("<!--", "\\x3C!--");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(code).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    // CodeMirror and the printed report bring styles of their own.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const icon = readFileSync(join(web, "page/icon.svg"), "base64");
  const data = Object.entries(packed).map(
    ([name, text]) => `<script type="text/plain" id="packed-${name}">${text}</script>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="description" content="Write a wargame's scenario rules, see their odds, and have them umpired at the table.">
<title>Muster</title>
<link rel="icon" href="data:image/svg+xml;base64,${icon}">
<style>${style}</style>
</head>
<body>
<div id="app"><p class="starting">Muster is loading. It needs JavaScript, and a browser from 2023 or later.</p></div>
${data.join("\n")}
<script>${code}</script>
</body>
</html>
`;
}
