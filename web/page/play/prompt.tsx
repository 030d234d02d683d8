// What the umpire is asking for: a choice, a card, a throw of the players' own dice, or an order.
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Button, Panel } from "../../module/index.js";
import { Form, ValueField } from "../widgets/fields.js";
import { useSome } from "../widgets/some.js";
import { asWords, heading } from "../widgets/words.js";
import { Dice } from "./dice.js";
import { isRefused, placeOf, type Seen } from "./sitting.js";

function Options({
  prompt,
  onAnswer,
}: {
  prompt: Panel["prompt"];
  onAnswer: (button: Button, words: string) => void;
}): VNode {
  const [options, more] = useSome(prompt.options.map(asWords), 40);
  return (
    <div class="options">
      {options.map((words, option) => (
        <button key={option} onClick={() => onAnswer({ sort: "option", option }, words)}>
          <span>
            {words} {prompt.options[option] === prompt.usual && <span class="tag">usual</span>}
          </span>
        </button>
      ))}
      {more}
      {prompt.sort === "draw" && (
        <button class="primary" onClick={() => onAnswer({ sort: "line", line: "" }, "Muster’s")}>
          Let Muster draw
        </button>
      )}
    </div>
  );
}

function Order({ panel, sitting }: Seen): VNode | null {
  const { usual, input, orders_left: left } = panel.prompt;
  const [typed, setTyped] = useState("");
  const asked = panel.inputs[input ?? -1];
  const finish = (): void => {
    sitting.press({ sort: "line", line: typed }, (next) => {
      if (next.prompt.sort === "order" && !isRefused(next)) sitting.say("done");
    });
  };
  if (!asked) return null;
  return (
    <Form onSubmit={() => sitting.say(typed)}>
      <ValueField label="Order" input={asked} value={typed || (usual ?? "")} onChange={setTyped} />
      <div class="actions">
        {left > 0 && (
          <button type="button" onClick={finish}>
            Keep the other {left}
          </button>
        )}
        <button class="primary">{left > 0 ? "Next" : "Finish"}</button>
      </div>
    </Form>
  );
}

export function Prompt({ panel, sitting }: Seen): VNode | null {
  const { prompt } = panel;
  const { sort, words } = prompt;
  // A handful of dice is asked for in the same words, and the screen would seem not to move.
  const [given, setGiven] = useState({ panel, answers: [] as string[] });
  const earlier = given.panel === panel ? given.answers : [];
  const answer = (button: Button, said: string): void => {
    sitting.press(button, (next) => {
      const answers = isRefused(next) ? earlier : [...earlier, said];
      setGiven({ panel: next, answers: placeOf(next) === placeOf(panel) ? answers : [] });
    });
  };
  if (sort !== "choice" && sort !== "draw" && sort !== "roll" && sort !== "order") return null;
  return (
    <section class="card prompt">
      <h2 tabIndex={-1}>{heading(words.replace(/:$/, ""))}</h2>
      {earlier.length > 0 && (
        <p class="aside" role="status">
          So far: {earlier.join(", ")}. And the next?
        </p>
      )}
      {sort === "roll" && (
        <Dice
          prompt={prompt}
          onThrow={(line) => answer({ sort: "line", line }, line || "Muster’s")}
        />
      )}
      {sort === "order" && <Order key={words} panel={panel} sitting={sitting} />}
      {(sort === "choice" || sort === "draw") && <Options prompt={prompt} onAnswer={answer} />}
    </section>
  );
}
