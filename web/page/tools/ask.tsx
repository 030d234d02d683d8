import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import { FiguresView } from "../odds/figures-view.js";
import type { Figures } from "../odds/figures.js";
import { reckon } from "../odds/reckoning.js";
import { CheckField, Form, SelectField, TextField } from "../widgets/fields.js";
import { JobStatus } from "../widgets/outcome.js";
import { useJob } from "../work/job.js";
import { sampleQuestions, type ToolProps } from "./tool.js";

const DICE_QUESTIONS = ["2d6 is 8 or more", "highest 2 of 3d6", "count(6d6 where it is 5 or more)"];

export function Ask({ desk, description }: ToolProps): VNode {
  const job = useJob();
  const [figures, setFigures] = useState<Figures>();
  const [question, given, about, fractions] = [
    desk.field("ask"),
    desk.field("given"),
    desk.field("about", "scenario"),
    desk.field("fractions"),
  ];
  const isOfDice = about.value === "dice";
  const ask = (): void => {
    const { forms } = desk.scenario.peek();
    const source = {
      ...(forms.about === "dice" ? {} : desk.source.peek()),
      asks: forms.ask ?? "",
      given: forms.given?.trim() ? forms.given : undefined,
    };
    setFigures(undefined);
    if (source.asks.trim() !== "")
      job.start((watching) =>
        reckon(source, {
          ...watching,
          fractions: forms.fractions === "yes",
          onFigures: setFigures,
        }),
      );
  };
  useEffect(ask, [desk.source.value]);
  return (
    <>
      <Form class="card" onSubmit={ask}>
        <TextField
          label="Question"
          required
          {...question}
          hint={
            <>
              One that is answered yes or no gets a chance.{" "}
              <a href="#manual/odds/questions">More on questions</a>
            </>
          }
        />
        <div class="chips" role="group" aria-label="Questions to try">
          {(isOfDice ? DICE_QUESTIONS : sampleQuestions(description).slice(0, 3)).map((words) => (
            <button
              key={words}
              type="button"
              class="chip"
              onClick={() => {
                question.onChange(words);
                ask();
              }}
            >
              <span>{words}</span>
            </button>
          ))}
        </div>
        <div class="fields">
          <SelectField
            label="About"
            {...about}
            options={[
              { label: "this scenario", value: "scenario" },
              { label: "dice alone", value: "dice" },
            ]}
          />
          <TextField label="Only games where" placeholder="any game" {...given} />
        </div>
        <div class="actions">
          <CheckField
            label="Give fractions"
            checked={fractions.value === "yes"}
            onChange={(isOn) => fractions.onChange(isOn ? "yes" : "")}
          />
          <button class="primary">Ask</button>
        </div>
      </Form>
      <JobStatus job={job} doing="Working it out" />
      {job.failure.value?.name === "BadRules" && (
        <p class="aside">
          A question is written like the ones to try above, and not as an English sentence.
          {!isOfDice && " For one about dice, set About to dice alone."}
        </p>
      )}
      {figures && <FiguresView figures={figures} />}
    </>
  );
}
