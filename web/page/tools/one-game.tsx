import { Dices } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { NewsLine } from "../../module/index.js";
import { nameOfTurn } from "../odds/series.js";
import { Account } from "../play/account.js";
import { SelectField, TextField } from "../widgets/fields.js";
import { Fold } from "../widgets/fold.js";
import { JobStatus, Messages } from "../widgets/outcome.js";
import { counted, heading, spelt } from "../widgets/words.js";
import type { ResultOf } from "../work/channel.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import { readSeed, type ToolProps } from "./tool.js";

export function OneGame({ desk, description }: ToolProps): VNode {
  const job = useJob<ResultOf<"playOne">>();
  const [seed, setSeed] = useState("1");
  const [viewer, setViewer] = useState("");
  const source = desk.source.value;
  useEffect(() => {
    job.start(async (watching) =>
      run("playOne", { source, seed: readSeed(seed), viewer: viewer || undefined }, watching),
    );
  }, [source, seed, viewer]);

  const played = job.result.value;
  const when = (turn: number): string => {
    if (turn === 0) return "set-up";
    return description?.turn_times.length
      ? `turn ${String(turn)}, ${nameOfTurn(description, turn)}`
      : `turn ${String(turn)}`;
  };
  const lines = played?.data.journal.map(({ turn, phase, kind, audience, text }): NewsLine => ({
    when: when(turn),
    step: phase,
    sort: kind === "told" || kind === "refused" ? kind : "chance",
    text,
    secret: audience !== "everyone",
    side: description?.sides.includes(audience) ? audience : null,
  }));
  return (
    <>
      <div class="card">
        <div class="fields">
          <TextField label="Seed" waits inputMode="numeric" value={seed} onChange={setSeed} />
          <SelectField
            label="As seen by"
            value={viewer}
            onChange={setViewer}
            options={[{ label: "the umpire", value: "" }, ...(description?.sides ?? [])]}
          />
          <button onClick={() => setSeed(/^\d+$/.test(seed) ? String(BigInt(seed) + 1n) : "1")}>
            <Dices /> Another game
          </button>
        </div>
      </div>
      <JobStatus job={job} doing="Playing" />
      {played && lines && (
        <section class="card">
          <h3>The game of seed {seed}, roll by roll</h3>
          <Messages diagnostics={played.faults} />
          {Boolean(played.data.measures?.length) && (
            <Fold summary="How it came out">
              <dl class="pairs">
                {played.data.measures?.slice(0, 500).map(({ name, subject, turn, value }, at) => (
                  <div key={at}>
                    <dt>
                      {[
                        heading(name),
                        subject && `of ${subject}`,
                        turn && `on turn ${String(turn)}`,
                      ]
                        .filter(Boolean)
                        .join(" ")}
                    </dt>
                    <dd>{spelt(value)}</dd>
                  </div>
                ))}
              </dl>
            </Fold>
          )}
          <Account isForAuthor lines={lines} empty="Nothing happens in this game." />
          {played.linesLeftOut > 0 && (
            <p class="aside">
              There is no room here for its last {counted(played.linesLeftOut, "line")}.
            </p>
          )}
        </section>
      )}
    </>
  );
}
