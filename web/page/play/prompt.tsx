// What the umpire is asking for: a choice, a card, a throw of the players' own dice, or an order.
import { Delete } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { Form, TextField, ValueField } from "../widgets/fields.js";
import { useSome } from "../widgets/some.js";
import { heading } from "../widgets/words.js";
import { isRefused, type Seen } from "./sitting.js";

function Options({ panel: { prompt }, sitting }: Seen): VNode {
  const [options, more] = useSome(prompt.options, 40);
  return (
    <div class="options">
      {options.map((words, option) => (
        <button key={option} onClick={() => sitting.press({ sort: "option", option })}>
          {words.replaceAll("_", " ")}
          {words === prompt.usual && <span class="tag">usual</span>}
        </button>
      ))}
      {more}
      {prompt.sort === "draw" && (
        <button class="primary" onClick={() => sitting.say("")}>
          Let Muster draw
        </button>
      )}
    </div>
  );
}

function Roll({ panel, sitting }: Seen): VNode {
  const [typed, setTyped] = useState("");
  const submit = (): void => {
    sitting.press({ sort: "line", line: typed }, (next) => {
      if (!isRefused(next)) setTyped("");
    });
  };
  return (
    <Form onSubmit={submit}>
      <TextField
        label={
          panel.prompt.needs_faces ? "Each die, as in 3+4" : "The total, or each die as in 3+4"
        }
        required
        value={typed}
        onChange={setTyped}
      />
      <div class="keypad">
        {Array.from("1234567890+", (key) => (
          <button key={key} type="button" onClick={() => setTyped(typed + key)}>
            {key}
          </button>
        ))}
        <button type="button" aria-label="Rub out" onClick={() => setTyped(typed.slice(0, -1))}>
          <Delete />
        </button>
      </div>
      <div class="actions">
        <button type="button" onClick={() => sitting.say("")}>
          Let Muster roll
        </button>
        <button class="primary">We rolled that</button>
      </div>
    </Form>
  );
}

function Order({ panel, sitting }: Seen): VNode | null {
  const { usual, input } = panel.prompt;
  const [typed, setTyped] = useState<string>();
  const asked = panel.inputs[input ?? -1];
  if (!asked) return null;
  return (
    <Form onSubmit={() => sitting.say(typed ?? "")}>
      <ValueField label="Order" input={asked} value={typed ?? usual ?? ""} onChange={setTyped} />
      <div class="actions">
        <button type="button" onClick={() => sitting.say("done")}>
          Keep the rest
        </button>
        <button class="primary">Next</button>
      </div>
    </Form>
  );
}

export function Prompt({ panel, sitting }: Seen): VNode | null {
  const { sort, words } = panel.prompt;
  if (sort !== "choice" && sort !== "draw" && sort !== "roll" && sort !== "order") return null;
  return (
    <section class="card prompt">
      <h2 tabIndex={-1}>{heading(words.replace(/:$/, ""))}</h2>
      {sort === "roll" && <Roll panel={panel} sitting={sitting} />}
      {sort === "order" && <Order key={words} panel={panel} sitting={sitting} />}
      {(sort === "choice" || sort === "draw") && <Options panel={panel} sitting={sitting} />}
    </section>
  );
}
