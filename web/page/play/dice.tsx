// Taking a throw of the players' own dice.
import { Delete } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Panel } from "../../module/index.js";
import { Form, TextField } from "../widgets/fields.js";

const MOST_FACES = 20;

interface Throwing {
  prompt: Panel["prompt"];
  /** An empty throw is left to Muster. */
  onThrow: (typed: string) => void;
}

function Keypad({ prompt, onThrow }: Throwing): VNode {
  const [typed, setTyped] = useState("");
  const submit = (): void => {
    onThrow(typed);
    setTyped("");
  };
  return (
    <Form onSubmit={submit}>
      <TextField
        label={prompt.needs_faces ? "Each die, as in 3+4" : "The total, or each die as in 3+4"}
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
        <button type="button" onClick={() => onThrow("")}>
          Let Muster roll
        </button>
        <button class="primary">We rolled that</button>
      </div>
    </Form>
  );
}

/** One plain die takes one tap. */
export function Dice({ prompt, onThrow }: Throwing): VNode {
  const faces = Number(/^1?d(\d+)$/i.exec(prompt.dice)?.[1] ?? Infinity);
  if (faces > MOST_FACES) return <Keypad prompt={prompt} onThrow={onThrow} />;
  return (
    <>
      <div class="keypad">
        {Array.from({ length: faces }, (_, at) => String(at + 1)).map((face) => (
          <button key={face} onClick={() => onThrow(face)}>
            {face}
          </button>
        ))}
      </div>
      <div class="actions">
        <button onClick={() => onThrow("")}>Let Muster roll</button>
      </div>
    </>
  );
}
