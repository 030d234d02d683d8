// Supposing that an event happens, or that a fact is so.
import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Description, Named } from "../../module/index.js";
import type { Desk } from "../keeping/desk.js";
import { valueIn, type Controls } from "../keeping/scenario.js";
import { Dialog } from "../widgets/dialog.js";
import { Form, SelectField, TextField, ValueField } from "../widgets/fields.js";
import { JobStatus } from "../widgets/outcome.js";
import { useSome } from "../widgets/some.js";
import { heading } from "../widgets/words.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import { inputFor, pathsOf } from "./inputs.js";

function Supposing(props: {
  title: string;
  description: Description;
  values: Named[];
  pick?: boolean;
  onClose: () => void;
  desk: Desk;
  controlsFor: (turn: string, pairs: string[]) => Partial<Controls>;
}): VNode {
  const { description } = props;
  const [turn, setTurn] = useState("1");
  const [picked, pick] = useState(props.values[0]?.name ?? "");
  const [typed, setTyped] = useState<Record<string, string>>({});
  const asked = props.pick ? props.values.filter(({ name }) => name === picked) : props.values;
  const job = useJob();
  const submit = (): void => {
    const pairs = asked.map(({ name }) => `${name}=${valueIn(typed, name) ?? ""}`);
    const controls = props.controlsFor(`turn=${turn.trim()}`, pairs);
    job.start(async (watching) => {
      await run("describe", { ...props.desk.source.peek(), ...controls }, watching);
      props.desk.changeControls(controls);
      props.onClose();
    });
  };
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <Form onSubmit={submit}>
        {props.pick && (
          <SelectField
            label="Fact"
            value={picked}
            onChange={pick}
            options={props.values.map(({ name }) => name)}
          />
        )}
        {asked.map(({ name, type }) => (
          <ValueField
            key={name}
            required
            label={props.pick ? "Value" : heading(name)}
            input={inputFor(type, description)}
            value={valueIn(typed, name) ?? ""}
            onChange={(value) => setTyped({ ...typed, [name]: value })}
          />
        ))}
        <TextField
          label="On turn"
          required
          value={turn}
          onChange={setTurn}
          hint={`From 1 to ${String(description.turns)}. For several, write 3..5.`}
        />
        <JobStatus job={job} doing="Checking" />
        <div class="actions">
          <button class="primary">Suppose it</button>
        </div>
      </Form>
    </Dialog>
  );
}

export function Happenings({ desk, description }: { desk: Desk; description: Description }): VNode {
  const [adding, setAdding] = useState<Description["events"][number] | "fact">();
  const [events, more] = useSome(description.events, 12);
  const { controls } = desk.scenario.value;
  const isFact = ({ role }: { role: string }): boolean => role === "fact";
  const hasFacts = [
    ...description.tracks,
    ...description.kinds.flatMap(({ fields }) => fields),
  ].some(isFact);
  const close = (): void => {
    setAdding(undefined);
  };
  return (
    <div class="chips">
      {events.map((event) => (
        <button key={event.name} onClick={() => setAdding(event)}>
          <Plus /> {heading(event.name)}
        </button>
      ))}
      {more}
      {hasFacts && (
        <button onClick={() => setAdding("fact")}>
          <Plus /> A fact
        </button>
      )}
      {adding === "fact" && (
        <Supposing
          pick
          title="Suppose a fact"
          description={description}
          values={pathsOf(description, isFact)}
          onClose={close}
          desk={desk}
          controlsFor={(turn, pairs) => ({
            facts: [...controls.facts, [...pairs, turn].join(", ")],
          })}
        />
      )}
      {typeof adding === "object" && (
        <Supposing
          title={`Suppose '${adding.name}' happens`}
          description={description}
          values={adding.values}
          onClose={close}
          desk={desk}
          controlsFor={(turn, pairs) => ({
            events: [...controls.events, `${adding.name}: ${[turn, ...pairs].join(", ")}`],
          })}
        />
      )}
    </div>
  );
}
