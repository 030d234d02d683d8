// What has just happened, and what the players can do about it.
import { Eye, PenLine } from "lucide-preact";
import type { VNode } from "preact";

import type { Panel } from "../../module/index.js";
import { Fold } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { asWords, counted, heading } from "../widgets/words.js";
import { Account } from "./account.js";
import { Prompt } from "./prompt.js";
import { Reports } from "./reports.js";
import type { Sitting } from "./sitting.js";

export function Notes({ panel }: { panel: Panel }): VNode {
  const briefings = panel.notes.filter(({ sort }) => sort === "briefing");
  return (
    <>
      {panel.notes
        .filter(({ sort }) => sort !== "briefing")
        .map(({ sort, text }, at) => (
          <p
            key={at}
            class={sort === "refusal" ? "failure" : "remark"}
            role={sort === "refusal" ? "alert" : undefined}
          >
            {text}
          </p>
        ))}
      {briefings.length > 0 && (
        <Fold
          class="card"
          summary="Briefing"
          startsOpen={panel.turn === 0 && panel.prompt.sort === "play"}
        >
          {briefings.map(({ text }, at) => (
            <p key={at}>{text}</p>
          ))}
        </Fold>
      )}
    </>
  );
}

/** The authors' own words come first, and then the rolls behind them. */
export function News({ panel }: { panel: Panel }): VNode | null {
  const { news, rolls_left_out: leftOut } = panel;
  const told = news.filter(({ sort }) => sort === "told" || sort === "refused");
  if (news.length === 0) return null;
  const account = (
    <>
      <Account lines={news} empty="" />
      {leftOut > 0 && (
        <p class="aside">The log has {counted(leftOut, "more roll")} that changed nothing.</p>
      )}
    </>
  );
  const isLong = news.length > 10 && told.length > 0;
  return (
    <section class="card news">
      <h2>What has just happened</h2>
      {isLong ? <Account lines={told} empty="" /> : account}
      {isLong && <Fold summary="Why: the rolls">{account}</Fold>}
    </section>
  );
}

function Results({ results }: Pick<Panel, "results">): VNode {
  const [shown, more] = useSome(results, 100);
  return (
    <section class="card">
      <h2>The game is over</h2>
      <dl class="pairs">
        {shown.map(({ name, text }, at) => (
          <div key={at}>
            <dt>{heading(name)}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {more}
    </section>
  );
}

/** What the side that has the phone knows, and the others do not. */
function OwnSecrets({ panel }: { panel: Panel }): VNode | null {
  const all = panel.position.flatMap(({ name, values }) => {
    const own = values.filter(
      ({ secret, last_seen: isOthers, text }) =>
        secret && !isOthers && !/^(none|hidden|\d+ cards?)$/.test(text),
    );
    return own.length > 0 ? [{ name, own }] : [];
  });
  const [owners, more] = useSome(all, 20);
  if (!panel.secret || all.length === 0 || panel.prompt.sort === "order") return null;
  return (
    <section class="card">
      <h2>Your secrets</h2>
      <dl class="pairs">
        {owners.map(({ name, own }, at) => (
          <div key={at}>
            <dt>{name ?? "The game"}</dt>
            <dd>{own.map((value) => asWords(`${value.name}: ${value.text}`)).join("; ")}</dd>
          </div>
        ))}
      </dl>
      {more}
    </section>
  );
}

function Sides({
  panel,
  sitting,
  called,
}: {
  panel: Panel;
  sitting: Sitting;
  called: readonly string[];
}): VNode | null {
  const visitors = panel.shared ? panel.sides : [];
  if (
    panel.secret ||
    panel.prompt.sort !== "play" ||
    visitors.length + panel.may_order.length === 0
  )
    return null;
  return (
    <section class="card">
      <h2>For one side’s eyes</h2>
      {panel.may_order.length > 0 && (
        <p class="aside">
          Secret orders can be written now. Otherwise the scenario’s own stand, which anyone can
          read in its text.
        </p>
      )}
      <div class="options">
        {panel.may_order.map((side) => (
          <button key={`orders ${side}`} onClick={() => sitting.say(`orders ${side}`)}>
            <PenLine /> Orders of {side}
          </button>
        ))}
        {visitors.map((side) => (
          <button
            key={side}
            class={called.includes(side) ? "cued" : undefined}
            onClick={() => sitting.say(`as ${side}`)}
          >
            <Eye /> {called.includes(side) ? `News for ${side}` : `What ${side} knows`}
          </button>
        ))}
      </div>
    </section>
  );
}

export function Now(props: { panel: Panel; sitting: Sitting; called: readonly string[] }): VNode {
  const { panel, sitting } = props;
  const sidesComeFirst = props.called.length + panel.may_order.length > 0;
  return (
    <>
      <div aria-live="polite">
        <Notes panel={panel} />
        {panel.over && <Results results={panel.results} />}
        <News panel={panel} />
      </div>
      <Prompt panel={panel} sitting={sitting} />
      <OwnSecrets panel={panel} />
      {sidesComeFirst && <Sides {...props} />}
      <Reports panel={panel} sitting={sitting} />
      {!sidesComeFirst && <Sides {...props} />}
    </>
  );
}
