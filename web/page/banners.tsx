// Warnings that the user's work is not being kept.
import type { VNode } from "preact";

import { scenarios, type Desk } from "./keeping/desk.js";
import { downloadRules } from "./keeping/saving.js";
import { hasUnstored } from "./keeping/storage.js";
import { downloadGame, games } from "./play/games.js";
import { route } from "./route.js";

function saveUnstored(): void {
  for (const scenario of scenarios.unstored()) downloadRules(scenario);
  for (const game of games.unstored()) downloadGame(game);
}

export function Banners({ open }: { open: Desk }): VNode {
  const isDeleted = open.id !== undefined && !open.isKept && open.route.value === route.value;
  return (
    <>
      {hasUnstored.value && (
        <div class="banner" role="alert">
          <p>
            This browser’s storage is full or turned off, so your latest work will go when this tab
            is closed. Save it as a file, or delete an old scenario or game.
          </p>
          <button onClick={saveUnstored}>Save as a file</button>
        </div>
      )}
      {isDeleted && (
        <div class="banner" role="alert">
          <p>This scenario has been deleted, and will go when you leave it.</p>
          <button onClick={() => open.change({})}>Keep it after all</button>
        </div>
      )}
    </>
  );
}
