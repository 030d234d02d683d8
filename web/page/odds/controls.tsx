// Settings, mods, events, facts, rosters and policies, which change the odds and not the text.
import { X } from "lucide-preact";
import type { VNode } from "preact";

import type { Description, Named } from "../../module/index.js";
import type { Desk } from "../keeping/desk.js";
import { isMod, isRules, titleOf, valueIn, type Controls } from "../keeping/scenario.js";
import { CheckField, SelectField, TextField, ValueField } from "../widgets/fields.js";
import { Fold } from "../widgets/fold.js";
import { useSome } from "../widgets/some.js";
import { heading, spelt } from "../widgets/words.js";
import { Happenings } from "./happenings.js";
import { inputFor } from "./inputs.js";

function changed(
  values: Record<string, string>,
  name: string,
  value: string,
): Record<string, string> {
  const others = Object.entries(values).filter(([other]) => other !== name);
  return Object.fromEntries(value.trim() === "" ? others : [...others, [name, value.trim()]]);
}

/** Each change that is in force, and the controls without it. */
function changesIn(controls: Controls): { words: string; without: () => Partial<Controls> }[] {
  const listed = (["mods", "events", "facts"] as const).flatMap((sort) =>
    controls[sort].map((words, at) => ({
      words,
      without: () => ({ [sort]: controls[sort].filter((_, other) => other !== at) }),
    })),
  );
  const named = (["settings", "rosters", "choices"] as const).flatMap((sort) =>
    Object.entries(controls[sort]).map(([name, value]) => ({
      words: `${name} = ${value}`,
      without: () => ({ [sort]: changed(controls[sort], name, "") }),
    })),
  );
  return [...named, ...listed];
}

/** These stay in sight even when the rules no longer compile, since one of them may be the cause. */
export function ChangesInForce({ desk }: { desk: Desk }): VNode | null {
  const [changes, more] = useSome(changesIn(desk.scenario.value.controls), 20);
  if (changes.length === 0) return null;
  return (
    <div class="chips" role="group" aria-label="Changes in force">
      <span class="aside">In force:</span>
      {changes.map(({ words, without }, at) => (
        <button
          key={at}
          class="chip"
          aria-label={`Take back ${words}`}
          onClick={() => desk.changeControls(without())}
        >
          <span>{words}</span> <X />
        </button>
      ))}
      {more}
    </div>
  );
}

function RostersAndPolicies({
  desk,
  description,
}: {
  desk: Desk;
  description: Description;
}): VNode {
  const { files, controls } = desk.scenario.value;
  const sheets = files.map(({ name }) => name).filter((name) => !isRules(name));
  const kinds = sheets.length === 0 ? [] : description.kinds.slice(1);
  return (
    <>
      {kinds.length > 0 && (
        <div class="fields">
          {kinds.map(({ name }) => (
            <SelectField
              key={name}
              label={`Roster of ${name}`}
              options={[{ label: "as written", value: "" }, ...sheets]}
              value={valueIn(controls.rosters, name) ?? ""}
              onChange={(path) =>
                desk.changeControls({ rosters: changed(controls.rosters, name, path) })
              }
            />
          ))}
        </div>
      )}
      {description.choices.length > 0 && (
        <Fold summary="How the sides choose">
          <div class="fields">
            {description.choices.map(({ name, type }) => (
              <TextField
                key={name}
                waits
                label={heading(name)}
                placeholder="its own policy"
                value={valueIn(controls.choices, name) ?? ""}
                suggestions={
                  type.sort === "yes_no" ? ["yes", "no"] : ["first", "random", ...type.words]
                }
                onChange={(policy) =>
                  desk.changeControls({ choices: changed(controls.choices, name, policy) })
                }
              />
            ))}
          </div>
        </Fold>
      )}
    </>
  );
}

export function ControlsView({
  desk,
  description,
}: {
  desk: Desk;
  description: Description;
}): VNode {
  const { files, main, controls } = desk.scenario.value;
  const [settings, more] = useSome(description.settings, 24);
  const set = (name: string, value: string): void => {
    desk.changeControls({ settings: changed(controls.settings, name, value) });
  };
  const setMod = (name: string, isOn: boolean): void => {
    const others = controls.mods.filter((other) => other !== name);
    desk.changeControls({ mods: isOn ? [...others, name] : others });
  };
  const isSwitch = ({ type }: Named): boolean => type.sort === "yes_no" && !type.optional;
  return (
    <>
      <div class="checks">
        {files
          .filter((file) => isMod(file) && file.name !== main)
          .map((file) => (
            <CheckField
              key={file.name}
              label={`Mod: ${titleOf(file)}`}
              checked={controls.mods.includes(file.name)}
              onChange={(isOn) => setMod(file.name, isOn)}
            />
          ))}
        {settings.filter(isSwitch).map(({ name, value }) => (
          <CheckField
            key={name}
            label={heading(name)}
            checked={(valueIn(controls.settings, name) ?? spelt(value)) === "yes"}
            onChange={(isOn) => set(name, spelt(isOn))}
          />
        ))}
      </div>
      <div class="fields">
        {settings
          .filter((each) => !isSwitch(each))
          .map(({ name, type, value }) => (
            <ValueField
              key={name}
              waits
              label={heading(name)}
              input={inputFor(type, description)}
              hint={undefined}
              title={type.text}
              value={
                valueIn(controls.settings, name) ??
                spelt(value, type.sort === "duration" ? "minutes" : type.unit)
              }
              onChange={(typed) => set(name, typed)}
            />
          ))}
      </div>
      {more}
      <Happenings desk={desk} description={description} />
      <RostersAndPolicies desk={desk} description={description} />
    </>
  );
}

export function countControls(desk: Desk, { settings, events, choices }: Description): number {
  return settings.length + events.length + choices.length + desk.scenario.value.files.length - 1;
}
