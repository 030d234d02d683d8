import type { VNode } from "preact";

import type { BestData, Decision } from "../../module/index.js";
import { Premises } from "../odds/marks.js";
import { CheckField, Form, SelectField, TextField } from "../widgets/fields.js";
import { JobStatus } from "../widgets/outcome.js";
import { figure, heading, percent } from "../widgets/words.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import { sampleQuestions, type ToolProps } from "./tool.js";

const withoutTable = {
  no_difference: "It makes no difference.",
  never_arises: "It never arises.",
  too_long: "The best answer depends on too much to list.",
};

function Advice({
  decision,
  show,
}: {
  decision: Decision;
  show: (value: number | null) => string;
}): VNode {
  return (
    <section class="decision">
      <h4>
        {decision.side}: {heading(decision.choice)}
      </h4>
      {decision.state === "listed" ? (
        <dl class="pairs">
          {decision.rows.map(({ when, answer }, at) => (
            <div key={at}>
              <dt>{when}</dt>
              <dd>{answer}</dd>
            </div>
          ))}
        </dl>
      ) : (
        <p class="aside">{withoutTable[decision.state]}</p>
      )}
      {decision.options && (
        <p class="aside">
          {decision.options.map(({ option, value }) => `${option} gives ${show(value)}`).join("; ")}
          .
        </p>
      )}
    </section>
  );
}

function Found({ data }: { data: BestData }): VNode {
  const show = (value: number | null): string => {
    if (value === null) return "no one figure";
    return data.figure === "chance"
      ? percent(value)
      : `${figure(value, 3)} ${data.unit ?? ""}`.trim();
  };
  return (
    <>
      <section class="card">
        <header>
          <h3>
            The {data.aim === "maximise" ? "highest" : "lowest"} {data.figure} of ‘{data.goal}’
          </h3>
          <span class="method exact">Exact</span>
        </header>
        <dl class="headlines">
          <div>
            <dt>With {data.side}’s best choices</dt>
            <dd>{show(data.value)}</dd>
          </div>
          <div>
            <dt>Under the policies</dt>
            <dd>{show(data.under_policies)}</dd>
          </div>
        </dl>
        {data.never_counts_as !== undefined && (
          <p class="aside">Never counts as turn {data.never_counts_as}, the one after the last.</p>
        )}
        {data.decisions.some(({ rows }) => rows.length > 1) && (
          <p class="aside">Of several lines, take the first that fits.</p>
        )}
        {data.decisions.map((decision, at) => (
          <Advice key={at} decision={decision} show={show} />
        ))}
      </section>
      <Premises premises={data.rests_on} />
    </>
  );
}

export function Best({ desk, description }: ToolProps): VNode {
  const job = useJob<BestData>();
  const [side, aim, goal, replies] = [
    desk.field("side", description?.sides[0]),
    desk.field("aim", "maximise"),
    desk.field("goal"),
    desk.field("replies"),
  ];
  if (description?.choices.length === 0) {
    return (
      <p class="empty">
        No side makes a choice in these rules, so there is nothing to get right.{" "}
        <a href="#library/examples/arnhem_reserves">Arnhem</a> has some, and{" "}
        <a href="#manual/best">the manual</a> shows how to write them.
      </p>
    );
  }
  const find = (): void => {
    const options = {
      side: side.value,
      replies: replies.value === "yes",
      [aim.value === "minimise" ? "minimise" : "maximise"]: goal.value,
    };
    job.start((watching) => run("findBest", { source: desk.source.peek(), options }, watching));
  };
  return (
    <>
      <Form class="card" onSubmit={find}>
        <p class="lead">
          Find how a side should choose, and what that is worth.{" "}
          <a href="#manual/best">More on best choices</a>
        </p>
        <div class="fields">
          <SelectField label="Side" required {...side} options={description?.sides ?? []} />
          <SelectField
            label="Wants"
            {...aim}
            options={[
              { label: "the highest", value: "maximise" },
              { label: "the lowest", value: "minimise" },
            ]}
          />
        </div>
        <TextField
          label="Chance or mean of"
          required
          {...goal}
          suggestions={sampleQuestions(description)}
          placeholder={sampleQuestions(description)[0]}
        />
        <div class="actions">
          <CheckField
            label="The others do their best to spoil it"
            checked={replies.value === "yes"}
            onChange={(isOn) => replies.onChange(isOn ? "yes" : "")}
          />
          <button class="primary">Find the best</button>
        </div>
      </Form>
      <JobStatus job={job} doing="Weighing every choice" />
      {job.result.value && <Found data={job.result.value} />}
    </>
  );
}
