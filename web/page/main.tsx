import { render } from "preact";

import { App } from "./app.js";
import { desk } from "./keeping/desk.js";
import { openFiles } from "./keeping/opening.js";
import { followAddress } from "./navigation.js";
import { route } from "./route.js";
import "./styles/page.css";

/** Files can be dropped anywhere. They are taken before the editor could put their text in. */
function takeDrop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop")
    void openFiles(
      [...event.dataTransfer.files],
      desk.value?.route.value === route.value ? desk.value : undefined,
    );
}

addEventListener("dragover", takeDrop, { capture: true });
addEventListener("drop", takeDrop, { capture: true });
followAddress();
const holder = document.getElementById("app");
holder?.replaceChildren();
if (holder) render(<App />, holder);
