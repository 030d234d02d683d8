// Telling the umpire what has happened on the table: events, facts and rulings.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

import type { Button, Panel, PanelEvent, PanelValue } from "../../module/index.js";
import { grouped } from "../odds/figures.js";
import { Dialog } from "../widgets/dialog.js";
import { Form, ValueField } from "../widgets/fields.js";
import { Fold } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { asWords, heading } from "../widgets/words.js";
import { isRefused, type Seen } from "./sitting.js";

const FEW_EVENTS = 4;
const FEW_FACTS = 12;

/** It stays open with what was typed if the umpire refuses that. */
function ReportForm(
  props: Seen & {
    title: string;
    action: string;
    fields: { name: string; input: number; start?: string }[];
    buttonFor: (values: Record<string, string>) => Button;
    onClose: () => void;
    children?: ComponentChildren;
  },
): VNode {
  const [values, setValues] = useState(
    Object.fromEntries(props.fields.map(({ name, start }) => [name, start ?? ""])),
  );
  const [refusal, setRefusal] = useState<string>();
  const submit = (): void => {
    props.sitting.press(props.buttonFor(values), (panel) => {
      const staysHere = isRefused(panel) && panel.prompt.sort !== "hand_over";
      if (staysHere) setRefusal(panel.notes.map(({ text }) => text).join(" "));
      else props.onClose();
    });
  };
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <Form onSubmit={submit}>
        {props.children}
        {props.fields.map(({ name, input }) => {
          const asked = props.panel.inputs[input];
          return (
            asked && (
              <ValueField
                key={name}
                required
                label={heading(name)}
                input={asked}
                value={values[name] ?? ""}
                onChange={(value) => setValues({ ...values, [name]: value })}
              />
            )
          );
        })}
        {refusal && (
          <p class="failure" role="alert">
            {refusal}
          </p>
        )}
        <div class="actions">
          <button class="primary">{props.action}</button>
        </div>
      </Form>
    </Dialog>
  );
}

interface Owned extends PanelValue {
  owner: string | null;
}

function titleOf({ owner, name }: Owned): string {
  return owner === null ? heading(name) : `${owner}: ${name}`;
}

export function canSet({ prompt }: Panel): boolean {
  return ["play", "choice", "roll", "draw"].includes(prompt.sort);
}

/** A value, which can be tapped to report it or to overrule it. */
export function ValueButton({
  value,
  label,
  ...seen
}: Seen & { value: Owned; label: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  const { name, path, input, text, is_fact: isFact } = value;
  const words = (
    <>
      <span>{label}</span> <strong>{asWords(text)}</strong>
      {value.last_seen && " when last seen"}
    </>
  );
  if (input === null || !canSet(seen.panel)) return <span class="value">{words}</span>;
  return (
    <>
      <button class="value" onClick={() => setOpen(true)}>
        {words}
      </button>
      {isOpen && (
        <ReportForm
          {...seen}
          title={titleOf(value)}
          action={isFact ? "Report it" : "Overrule"}
          fields={[{ name, input, start: text }]}
          buttonFor={(values) => ({
            sort: isFact ? "fact" : "ruling",
            path,
            value: values[name] ?? "",
          })}
          onClose={() => setOpen(false)}
        >
          {!isFact && (
            <p>This is the rules’ to set. A ruling is made all the same, and the log records it.</p>
          )}
        </ReportForm>
      )}
    </>
  );
}

function Facts({ facts, ...seen }: Seen & { facts: Owned[] }): VNode {
  const [shown, more] = useSome(facts, 20);
  return (
    <div class="facts">
      {shown.map((fact) => (
        <ValueButton key={fact.path} {...seen} value={fact} label={titleOf(fact)} />
      ))}
      {more}
    </div>
  );
}

function EventButton({ event, ...seen }: Seen & { event: PanelEvent }): VNode {
  const [isOpen, setOpen] = useState(false);
  const buttonFor = (values: Record<string, string>): Button => ({
    sort: "event",
    name: event.name,
    values,
  });
  const tap = (): void => {
    if (event.values.length === 0) seen.sitting.press(buttonFor({}));
    else setOpen(true);
  };
  return (
    <>
      <button class={event.cued ? "cued" : undefined} onClick={tap}>
        {heading(event.name)}
      </button>
      {isOpen && (
        <ReportForm
          {...seen}
          title={heading(event.name)}
          action="Report it"
          fields={event.values}
          buttonFor={buttonFor}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

export function Reports(seen: Seen): VNode | null {
  const { panel } = seen;
  const facts = panel.position.flatMap(({ name, values }) =>
    values.filter((each) => each.is_fact).map((each) => ({ ...each, owner: name })),
  );
  const events = panel.prompt.sort === "play" ? panel.events : [];
  // With many events, those that can matter now are in sight and the rest a tap away.
  const isInSight = (event: PanelEvent): boolean => event.cued || events.length <= FEW_EVENTS;
  const [cued, otherFacts] = [
    facts.filter((fact) => fact.cued),
    facts.filter((fact) => !fact.cued),
  ];
  const otherEvents = events.filter((event) => !isInSight(event));
  const buttons = (listed: PanelEvent[]): VNode => (
    <div class="options">
      {listed.map((event) => (
        <EventButton key={event.name} {...seen} event={event} />
      ))}
    </div>
  );
  if (panel.over || !canSet(panel)) return null;
  return (
    <>
      {cued.length > 0 && (
        <section class="card">
          <h2>Check these facts</h2>
          <p class="aside">
            The rules are about to read them. Tap any that is not as it stands on the table.
          </p>
          <Facts {...seen} facts={cued} />
        </section>
      )}
      {events.length + otherFacts.length > 0 && (
        <section class="card">
          <h2>Has anything happened on the table?</h2>
          {buttons(events.filter(isInSight))}
          {otherEvents.length > 0 && (
            <Fold summary={otherEvents.length < events.length ? "Other events" : "Events"}>
              {buttons(otherEvents)}
            </Fold>
          )}
          {otherFacts.length > 0 && (
            <Fold summary={cued.length > 0 ? "Other facts" : "Facts"}>
              {otherFacts.length <= FEW_FACTS ? (
                <Facts {...seen} facts={otherFacts} />
              ) : (
                grouped(otherFacts, ({ name }) => name).map(([name, alike]) => (
                  <Fold key={name} summary={heading(name)}>
                    <Facts {...seen} facts={alike} />
                  </Fold>
                ))
              )}
            </Fold>
          )}
        </section>
      )}
    </>
  );
}
