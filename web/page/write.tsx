// The author's view: the editor beside the odds and the tools, or on a phone one at a time.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";

import { Editor } from "./editor/editor.js";
import type { Desk } from "./keeping/desk.js";
import { scenarioTitle } from "./keeping/scenario.js";
import { ChangesInForce } from "./odds/controls.js";
import { LiveOdds } from "./odds/live-odds.js";
import { OddsPanel } from "./odds/odds-panel.js";
import { Ask } from "./tools/ask.js";
import { Best } from "./tools/best.js";
import { OneGame } from "./tools/one-game.js";
import { Save } from "./tools/save.js";
import { Tests } from "./tools/tests.js";
import { Tune } from "./tools/tune.js";
import { Messages } from "./widgets/outcome.js";
import { Tabs } from "./widgets/tabs.js";

const tools = { Ask, Tune, Best, Tests, "One game": OneGame, Save };
type Tab = "Rules" | "Odds" | keyof typeof tools;
const besideEditor = ["Odds", ...Object.keys(tools)] as Tab[];

const narrowScreen = matchMedia("(max-width: 899px)");
const isNarrow = signal(narrowScreen.matches);
narrowScreen.addEventListener("change", ({ matches }) => (isNarrow.value = matches));

function Problems({ odds }: { odds: LiveOdds }): VNode {
  const failure = odds.job.failure.value;
  const diagnostics =
    failure?.name === "BadRules" ? failure.diagnostics : (odds.outline.value?.warnings ?? []);
  return (
    <div
      class="problems"
      role="log"
      aria-label="Messages about the rules"
      tabIndex={diagnostics.length > 0 ? 0 : undefined}
    >
      {diagnostics.length > 0 && <Messages diagnostics={diagnostics} />}
    </div>
  );
}

export function Write({ desk }: { desk: Desk }): VNode {
  const odds = useMemo(() => new LiveOdds(desk), [desk]);
  useLayoutEffect(() => odds.follow(), [odds]);
  const { tab } = desk;
  const hasTarget = desk.target.value !== undefined;
  useEffect(() => {
    if (hasTarget && isNarrow.peek()) tab.value = "Rules";
  }, [hasTarget]);

  const names: Tab[] = isNarrow.value ? ["Rules", ...besideEditor] : besideEditor;
  const chosen = names.find((name) => name === tab.value) ?? "Odds";
  const Tool = chosen === "Rules" || chosen === "Odds" ? undefined : tools[chosen];
  const rules = (
    <section class="rules" aria-label="The rules">
      <Editor desk={desk} />
      <Problems odds={odds} />
    </section>
  );
  return (
    <div class="write">
      <h1 class="unseen">{scenarioTitle(desk.scenario.value)}</h1>
      {!isNarrow.value && rules}
      <Tabs label="Tools" names={names} chosen={chosen} onChoose={(name) => (tab.value = name)}>
        <h2 class="unseen">{chosen}</h2>
        {chosen === "Rules" && rules}
        {chosen === "Odds" && <OddsPanel desk={desk} odds={odds} />}
        {Tool && chosen !== "Tests" && <ChangesInForce desk={desk} />}
        {Tool && <Tool desk={desk} description={odds.outline.value?.description} />}
      </Tabs>
    </div>
  );
}
