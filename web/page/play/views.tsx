// The position, the odds from here and the log, each as the screen's viewer may know it.
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import type { NewsLine } from "../../module/index.js";
import { FiguresView } from "../odds/figures-view.js";
import { figuresOf, grouped, readDrawable, type Figures } from "../odds/figures.js";
import { JobStatus } from "../widgets/outcome.js";
import { useSome } from "../widgets/some.js";
import { useJob } from "../work/job.js";
import { Account } from "./account.js";
import { ValueButton } from "./reports.js";
import type { Seen } from "./sitting.js";

export function Position(seen: Seen): VNode {
  const [owners, more] = useSome(seen.panel.position, 80);
  if (owners.length === 0)
    return <p class="empty">There is nothing here that this screen may show.</p>;
  return (
    <>
      {grouped(owners, ({ side }) => side).map(([side, ofSide]) => (
        <section class="card" key={side}>
          <h2>{side ?? "The game"}</h2>
          <ul class="position">
            {ofSide.map(({ name, values }, at) => (
              <li key={at}>
                {name !== null && name !== side && <h3>{name}</h3>}
                <div class="values">
                  {values.map((value) => (
                    <ValueButton
                      key={value.path}
                      {...seen}
                      value={{ ...value, owner: name }}
                      label={value.name}
                    />
                  ))}
                </div>
              </li>
            ))}
          </ul>
        </section>
      ))}
      {more}
    </>
  );
}

export function OddsFromHere({ panel, sitting }: Seen): VNode {
  const job = useJob<Figures>();
  useEffect(() => {
    job.start(async ({ signal }) => figuresOf(readDrawable(await sitting.odds(signal))));
  }, [panel]);
  return (
    <>
      <h2 class="unseen">The odds from here</h2>
      <JobStatus job={job} doing="Looking ahead" />
      {job.result.value && <FiguresView figures={job.result.value} />}
    </>
  );
}

export function Log({ panel, sitting }: Seen): VNode {
  const job = useJob<NewsLine[]>();
  useEffect(() => {
    job.start(() => sitting.log());
  }, [panel]);
  const turns = grouped(job.result.value ?? [], ({ when }) => when).reverse();
  return (
    <section class="card">
      <h2>The game so far, latest turn first</h2>
      <JobStatus job={job} doing="Reading the log" />
      {job.result.value && (
        <Account lines={turns.flatMap(([, lines]) => lines)} empty="Nothing has happened yet." />
      )}
    </section>
  );
}
