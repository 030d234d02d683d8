import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { TunedRun, TuningData } from "../../module/index.js";
import type { Desk } from "../keeping/desk.js";
import { pathsOf } from "../odds/inputs.js";
import { Premises } from "../odds/marks.js";
import { Form, TextField } from "../widgets/fields.js";
import { Scrolling } from "../widgets/fold.js";
import { announce } from "../widgets/notices.js";
import { JobStatus, Messages } from "../widgets/outcome.js";
import { counted, figure, percent } from "../widgets/words.js";
import type { ResultOf } from "../work/channel.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import { sampleQuestions, type ToolProps } from "./tool.js";

const MOST_VARIED = 4;

function freeModName(desk: Desk): string {
  for (let count = 1; ; count += 1) {
    const name = `tuned${count > 1 ? `_${String(count)}` : ""}.rules`;
    if (!desk.has(name)) return name;
  }
}

function Runs({ data }: { data: TuningData }): VNode {
  const names = Object.keys(data.runs[0]?.swept ?? {});
  const show = (value: number): string =>
    data.figure === "chance" ? percent(value) : figure(value);
  const row = (label: string, each: TunedRun): VNode => (
    <tr key={label} class={label === "1" ? "focused" : undefined}>
      <th scope="row">{label}</th>
      {names.map((name) => (
        <td key={name}>{each.swept[name]}</td>
      ))}
      <td class="main">{show(each.value)}</td>
      <td>{each.method === "exact" ? "exact" : `sampled, ±${show(each.margin)}`}</td>
    </tr>
  );
  return (
    <Scrolling label="The nearest runs">
      <table class="figures">
        <thead>
          <tr>
            <td />
            {[...names, data.figure, "method"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {data.runs.map((each, at) => row(String(at + 1), each))}
          {data.present && row("now", data.present)}
        </tbody>
      </table>
    </Scrolling>
  );
}

function Tuned({ desk, tuned }: { desk: Desk; tuned: ResultOf<"tune"> }): VNode {
  const { data, mod } = tuned;
  const [isKept, setKept] = useState<string>();
  const keep = (text: string): void => {
    const name = freeModName(desk);
    const { files, controls } = desk.scenario.value;
    // A setting's control would overrule the mod.
    const settings = Object.entries(controls.settings).filter(
      ([each]) => !(each in (data.runs[0]?.swept ?? {})),
    );
    desk.change({
      files: [...files, { name, text }],
      controls: {
        ...controls,
        settings: Object.fromEntries(settings),
        mods: [...controls.mods, name],
      },
    });
    setKept(text);
    announce(
      `The nearest values are in ${name}, which is now in force. Odds shows what it changes.`,
    );
  };
  const moved = Object.entries(data.runs[0]?.moved ?? {}).map(
    ([name, value]) => `${name} to ${value}`,
  );
  return (
    <>
      <section class="card">
        <h3>Nearest to the target for ‘{data.ask}’</h3>
        {data.out_of_reach && <p class="aside">The target is beyond all that these values give.</p>}
        <Runs data={data} />
        {moved.length > 0 && (
          <p class="aside">To fit, the nearest also moves {moved.join(", ")}.</p>
        )}
        {data.left_out.length > 0 && (
          <p class="aside">{counted(data.left_out.length, "combination")} had to be left out.</p>
        )}
        <Messages diagnostics={tuned.warnings.slice(0, 10)} />
        <div class="actions">
          {mod === null ? (
            <p>None of these is nearer than the values that the rules have now.</p>
          ) : (
            <button class="primary" disabled={isKept === mod} onClick={() => keep(mod)}>
              Keep the nearest as a mod
            </button>
          )}
        </div>
      </section>
      <Premises premises={data.rests_on ?? []} />
    </>
  );
}

export function Tune({ desk, description }: ToolProps): VNode {
  const job = useJob<ResultOf<"tune">>();
  const [question, target] = [desk.field("tune"), desk.field("target")];
  const all = Array.from({ length: MOST_VARIED }, (_, at) => ({
    name: desk.field(`vary${String(at)}`),
    values: desk.field(`values${String(at)}`),
  }));
  const [count, setCount] = useState(all.findLastIndex(({ name }) => name.value !== "") + 1 || 1);
  const varied = all.slice(0, count);
  const names = description
    ? [
        ...description.settings,
        ...pathsOf(description, ({ role, type }) => role !== "fact" && type.low !== undefined),
      ]
    : [];
  const tune = (): void => {
    const vary = Object.fromEntries(
      varied
        .filter(({ name }) => name.value.trim())
        .map(({ name, values }) => [name.value.trim(), values.value]),
    );
    const options = { vary, ask: question.value, target: target.value, top: 10 };
    job.start((watching) =>
      run("tune", { source: desk.source.peek(), options, modPath: freeModName(desk) }, watching),
    );
  };
  return (
    <>
      <Form class="card" onSubmit={tune}>
        <p class="lead">
          Find the figures that give the chance you want.{" "}
          <a href="#manual/tuning">More on tuning</a>
        </p>
        <TextField
          label="Question"
          required
          {...question}
          suggestions={sampleQuestions(description)}
          placeholder={sampleQuestions(description)[0]}
        />
        <TextField
          label="Target"
          required
          {...target}
          placeholder="50%"
          hint="A chance such as 50% or 1 in 3, or a mean such as 4 or 2 PM."
        />
        {varied.map(({ name, values }, at) => (
          <div class="fields" key={at}>
            <TextField
              label={at === 0 ? "Vary" : "And vary"}
              required={at === 0}
              {...name}
              suggestions={names.map((each) => each.name)}
              hint={at === 0 && "A setting, a unit's field, or a cell as in table[row, column]."}
            />
            <TextField
              label="Over the values"
              required={at === 0}
              {...values}
              hint={at === 0 && "A range with two dots, as in 10..40, or a list, as in yes,no."}
            />
          </div>
        ))}
        <div class="actions">
          {count < MOST_VARIED && (
            <button type="button" onClick={() => setCount(count + 1)}>
              <Plus /> Vary another
            </button>
          )}
          <button class="primary">Tune</button>
        </div>
      </Form>
      <JobStatus job={job} doing="Trying each combination" />
      {job.result.value && <Tuned desk={desk} tuned={job.result.value} />}
    </>
  );
}
