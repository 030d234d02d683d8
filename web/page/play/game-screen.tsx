// The umpire, as a touch screen.
import { EyeOff, Lock, Play, Redo2, Undo2 } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Panel } from "../../module/index.js";
import { FailureView, ProgressBar } from "../widgets/outcome.js";
import { Tabs } from "../widgets/tabs.js";
import { asWords, heading } from "../widgets/words.js";
import { Cover, useHasBeenAway } from "./cover.js";
import { GameMenu } from "./game-menu.js";
import { downloadGame, games, type KeptGame } from "./games.js";
import { News, Notes, Now } from "./now.js";
import { canSet } from "./reports.js";
import { Sitting, type Seen } from "./sitting.js";
import { Log, OddsFromHere, Position } from "./views.js";

function Clock({ panel, children }: { panel: Panel; children: ComponentChildren }): VNode {
  const { title, turn, turns, time, step, over } = panel;
  return (
    <header class="clock">
      <div>
        <h1>{title}</h1>
        <p class="turn">
          {over ? "The end" : turn === 0 ? "Set-up" : (time ?? `Turn ${String(turn)}`)}
        </p>
        {turn > 0 && !over && (
          <p class="aside">
            {time && `Turn ${String(turn)} `}of {turns}
            {step && ` · ${asWords(step)}`}
          </p>
        )}
      </div>
      {children}
    </header>
  );
}

function Controls({ panel, sitting }: Seen): VNode {
  const { sort } = panel.prompt;
  const goesOn = (sort === "play" && (!panel.over || panel.secret)) || sort === "hand_back";
  return (
    <div class="controls-bar">
      <button
        aria-label="Undo"
        disabled={!panel.can_undo || !canSet(panel)}
        onClick={() => sitting.press({ sort: "undo" })}
      >
        <Undo2 /> Undo
      </button>
      {panel.can_redo && canSet(panel) && (
        <button aria-label="Redo" onClick={() => sitting.press({ sort: "redo" })}>
          <Redo2 />
        </button>
      )}
      {goesOn && (
        <button class="primary" onClick={() => sitting.say("")}>
          {panel.secret ? <EyeOff /> : <Play />}{" "}
          {panel.secret ? "Hide this" : panel.turn === 0 ? "Begin" : "Play on"}
        </button>
      )}
    </div>
  );
}

/** It is made anew for each viewer, so that no tab or dialog can keep what the last one saw. */
function Screen({ panel, sitting, kept }: Seen & { kept: KeptGame }): VNode {
  const [tab, setTab] = useState("Now");
  const [hasBeenAway, uncover] = useHasBeenAway();
  const isCovered = hasBeenAway && panel.secret;
  const body = useRef<HTMLDivElement>(null);
  const seen = { panel, sitting };
  useEffect(() => {
    // What was pressed has often gone, which would leave a keyboard at the top of the page.
    const next =
      body.current?.querySelector<HTMLElement>(".cover h2, .prompt h2") ??
      body.current?.querySelector<HTMLElement>(".controls-bar .primary");
    if (document.activeElement === document.body) next?.focus({ preventScroll: true });
    if (tab === "Now") body.current?.querySelector(".prompt")?.scrollIntoView({ block: "nearest" });
  }, [panel, isCovered]);
  // Before painting, so that the old tab never shows in place of a new question.
  useLayoutEffect(() => {
    setTab("Now");
    body.current?.querySelector(".tab-panel")?.scrollTo(0, 0);
  }, [panel.turn, panel.step, panel.prompt.sort]);

  const viewer = panel.viewer ?? "an umpire";
  if (panel.prompt.sort === "hand_over" || isCovered) {
    return (
      <div class="game" ref={body}>
        {/* The phase could give away what the secret is about. */}
        <Clock panel={{ ...panel, step: "" }}>{null}</Clock>
        <div class="tab-panel" tabIndex={0} role="group" aria-label="Passing the phone">
          {isCovered ? (
            <Cover taker={viewer} onShow={uncover} />
          ) : (
            <Cover taker={panel.prompt.words} onShow={() => sitting.say("")} />
          )}
          {!isCovered && <Notes panel={panel} />}
          {!isCovered && <News panel={panel} />}
        </div>
      </div>
    );
  }
  return (
    <div class={panel.secret ? "game secret" : "game"} ref={body}>
      {panel.secret && (
        <p class="eyes-only">
          <Lock /> {heading(viewer)} only
        </p>
      )}
      <Clock panel={panel}>
        <GameMenu {...seen} kept={kept} />
      </Clock>
      <Tabs
        label="Views of the game"
        names={["Now", "Position", ...(panel.has_odds ? ["Odds"] : []), "Log"]}
        chosen={tab}
        onChoose={setTab}
      >
        {tab === "Now" && <Now {...seen} called={kept.called} />}
        {tab === "Position" && <Position {...seen} />}
        {tab === "Odds" && <OddsFromHere {...seen} />}
        {tab === "Log" && <Log {...seen} />}
      </Tabs>
      <Controls {...seen} />
    </div>
  );
}

export function GameScreen({ id }: { id: string }): VNode {
  const sitting = useMemo(() => new Sitting(id), [id]);
  useLayoutEffect(() => sitting.follow(), [sitting]);
  const kept = games.items.value.get(id)?.value;
  const { job } = sitting;
  const [panel, failure] = [sitting.panel.value, job.failure.value];
  if (!kept) {
    return (
      <div class="sheet">
        <h1>This game is not kept here</h1>
        <p>
          A game stays in the browser in which it was played. To move one, save it as a file and{" "}
          <a href="#play">open that</a>.
        </p>
      </div>
    );
  }
  return (
    <div
      class={sitting.isSettling.value ? "sitting settling" : "sitting"}
      aria-busy={sitting.isPressing.value}
    >
      <div class="status">
        {!job.wasStopped.value && (
          <ProgressBar job={job} doing={panel ? "Playing" : "Opening the game"} />
        )}
      </div>
      {failure && <FailureView failure={failure} />}
      {panel && (
        <Screen
          key={JSON.stringify([panel.viewer, panel.secret])}
          panel={panel}
          sitting={sitting}
          kept={kept}
        />
      )}
      {!panel && (failure ?? job.wasStopped.value) && (
        <div class="sheet">
          <h1>{kept.title}</h1>
          <p>The game is kept as it stood before that.</p>
          <div class="actions">
            <button onClick={() => downloadGame(kept)}>Save as a file</button>
            <button class="primary" onClick={sitting.reopen}>
              Go on from there
            </button>
          </div>
        </div>
      )}
    </div>
  );
}
