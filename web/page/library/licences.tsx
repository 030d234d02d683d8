import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import { unpack } from "../../module/unpack.js";

export function Licences(): VNode {
  const [text, setText] = useState("");
  useEffect(() => {
    void new Response(unpack(document.getElementById("packed-notices")?.textContent ?? ""))
      .text()
      .then(setText);
  }, []);
  return (
    <div class="sheet broad">
      <h1>Licences</h1>
      <p class="lead">
        Muster is free software, and is built with these libraries. The games that its rulesets
        describe belong to their publishers. <a href="#manual">Back to the manual</a>
      </p>
      <pre class="licences">{text}</pre>
    </div>
  );
}
