import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

import type { Desk } from "../keeping/desk.js";
import { scenarioTitle } from "../keeping/scenario.js";
import { CheckField } from "../widgets/fields.js";
import { Fold } from "../widgets/fold.js";
import { FailureView, ProgressBar } from "../widgets/outcome.js";
import { counted } from "../widgets/words.js";
import { ChangesInForce, ControlsView, countControls } from "./controls.js";
import { FiguresView } from "./figures-view.js";
import { changesFrom } from "./figures.js";
import type { LiveOdds } from "./live-odds.js";

const FEW_CONTROLS = 4;

/** A few controls fit on a line, and more would push the charts out of sight. */
function ControlsCard(props: { isFolded: boolean; children: VNode }): VNode {
  const controls = <div class="controls">{props.children}</div>;
  if (props.isFolded)
    return (
      <Fold class="card" summary="What if…">
        {controls}
      </Fold>
    );
  return (
    <section class="card what-if">
      <h3>What if…</h3>
      {controls}
    </section>
  );
}

function Comparison({ odds, changes }: { odds: LiveOdds; changes: number }): VNode | null {
  if (changes === 0 && !odds.isPinned.value) return null;
  const forget = (): void => {
    odds.before.value = undefined;
    odds.isPinned.value = false;
  };
  return (
    <div class="comparison">
      <p>
        {changes === 0
          ? "Nothing differs now."
          : `${counted(changes, "result")} changed. The old odds are dashed.`}
      </p>
      <CheckField
        label="Keep comparing"
        checked={odds.isPinned.value}
        onChange={(isOn) => (odds.isPinned.value = isOn)}
      />
      <button class="link" onClick={forget}>
        Clear
      </button>
    </div>
  );
}

/** It is a component of its own, so that the charts are not drawn again for each report of progress. */
function Charts({ odds }: { odds: LiveOdds }): VNode | null {
  const [figures, before] = [odds.figures.value, odds.before.value];
  const changes = useMemo(() => figures && changesFrom(before, figures), [figures, before]);
  if (!figures) return null;
  return (
    <>
      <Comparison odds={odds} changes={changes?.size ?? 0} />
      <FiguresView
        figures={figures}
        before={changes}
        description={odds.outline.peek()?.description}
      />
    </>
  );
}

export function OddsPanel({ desk, odds }: { desk: Desk; odds: LiveOdds }): VNode {
  const description = odds.outline.value?.description;
  const failure = odds.job.failure.value;
  const controls = description ? countControls(desk, description) : 0;
  const isOutdated = (failure !== undefined || odds.job.wasStopped.value) && odds.isStale.value;
  const isLate = odds.job.progress.value !== undefined && odds.isStale.value;
  return (
    <div class="odds" aria-busy={isLate}>
      <p class="title" aria-hidden>
        {scenarioTitle(desk.scenario.value)}
      </p>
      {description && controls > 0 && (
        <ControlsCard isFolded={controls > FEW_CONTROLS}>
          <ControlsView desk={desk} description={description} />
        </ControlsCard>
      )}
      <ChangesInForce desk={desk} />
      <div class="status">
        <ProgressBar job={odds.job} doing="Working out the odds" />
      </div>
      {failure && failure.name !== "BadRules" && (
        <FailureView failure={failure} onRetry={odds.job.again} />
      )}
      {failure?.name === "BadRules" && (
        <p class="failure" role="status">
          {odds.figures.peek() && <strong>These odds are out of date. </strong>}
          {failure.diagnostics[0]?.message}
        </p>
      )}
      {!failure && description?.playable === false && (
        <p class="empty">
          These are rules for scenarios to build on, with no battle of their own. The{" "}
          <a href="#library">library</a> starts a scenario from them.
        </p>
      )}
      {!failure && description?.playable && description.measures.length === 0 && (
        <p class="empty">
          Nothing is measured yet. Add a line such as{" "}
          <code>measure arrival of Unit = first turn when arrived</code>, or use Ask.
        </p>
      )}
      <div class={isOutdated ? "outdated" : undefined}>
        <Charts odds={odds} />
      </div>
    </div>
  );
}
