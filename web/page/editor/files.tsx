// A scenario's files: choosing, adding, renaming and removing them.
import { Ellipsis, FilePlus, FolderOpen } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Desk } from "../keeping/desk.js";
import { openFiles } from "../keeping/opening.js";
import { download } from "../keeping/saving.js";
import { isMod, isRules, MOST_FILES, objectionToName } from "../keeping/scenario.js";
import { Confirm, Dialog } from "../widgets/dialog.js";
import { FileButton, Form, TextField } from "../widgets/fields.js";

/** A name with no ending keeps the one that it had. */
function withEnding(typed: string, old: string): string {
  const name = typed.trim();
  return name === "" || /\.\w+$/.test(name) ? name : name + (/\.\w+$/.exec(old)?.[0] ?? ".rules");
}

function NameForm(props: {
  start: string;
  others: string[];
  action: string;
  onName: (name: string) => void;
}): VNode {
  const [typed, setTyped] = useState(props.start);
  const [objection, setObjection] = useState<string>();
  const submit = (): void => {
    const found = objectionToName(withEnding(typed, props.start), props.others);
    setObjection(found);
    if (!found) props.onName(withEnding(typed, props.start));
  };
  return (
    <Form onSubmit={submit}>
      <TextField
        label="Name"
        value={typed}
        onChange={setTyped}
        required
        hint="Rules and mods end in .rules, and rosters in .csv."
      />
      {objection && (
        <p class="failure" role="alert">
          {objection}
        </p>
      )}
      <div class="actions">
        <button class="primary">{props.action}</button>
      </div>
    </Form>
  );
}

export function FileTabs({ desk, open }: { desk: Desk; open: string }): VNode {
  const [isAdding, setAdding] = useState(false);
  const { files, main } = desk.scenario.value;
  const add = (name: string): void => {
    desk.change({ files: [...files, { name, text: "" }] });
    desk.openFile.value = name;
    setAdding(false);
  };
  return (
    <div class="files">
      <div class="names" role="group" aria-label="Files">
        {files.map(({ name }) => (
          <button
            key={name}
            aria-pressed={name === open}
            onClick={() => (desk.openFile.value = name)}
          >
            {name}
            {name === main && files.length > 1 && <span class="tag">main</span>}
          </button>
        ))}
      </div>
      <button class="quiet" disabled={files.length >= MOST_FILES} onClick={() => setAdding(true)}>
        <FilePlus /> <span class="wide">New file</span>
      </button>
      <FileButton class="quiet" onFiles={(chosen) => openFiles(chosen, desk)}>
        <FolderOpen /> <span class="wide">Add files</span>
      </FileButton>
      {isAdding && (
        <Dialog title="A new file" onClose={() => setAdding(false)}>
          <NameForm start="" others={files.map(({ name }) => name)} action="Add it" onName={add} />
        </Dialog>
      )}
    </div>
  );
}

/** Gives a file another name in the scenario and its controls, or with none removes it. */
function rename(desk: Desk, old: string, name: string | undefined): void {
  const { files, main, controls } = desk.scenario.value;
  const renamed = (each: string): string[] =>
    each !== old ? [each] : name === undefined ? [] : [name];
  const rosters = Object.entries(controls.rosters).flatMap(([kind, path]) =>
    renamed(path).map((now) => [kind, now] as const),
  );
  desk.change({
    files: files.flatMap((file) => renamed(file.name).map((now) => ({ ...file, name: now }))),
    main: renamed(main)[0] ?? main,
    controls: {
      ...controls,
      mods: controls.mods.flatMap(renamed),
      rosters: Object.fromEntries(rosters),
    },
  });
  desk.openFile.value = name ?? main;
}

export function FileActions({ desk, name }: { desk: Desk; name: string }): VNode {
  const [shown, show] = useState<"actions" | "removal">();
  const { files, main } = desk.scenario.value;
  const text = files.find((file) => file.name === name)?.text ?? "";
  const user = files.find(
    (file) => file.name !== name && file.text.includes(`"${name.replace(/\.rules$/, "")}`),
  );
  const close = (): void => {
    show(undefined);
  };
  return (
    <>
      <button class="quiet last" onClick={() => show("actions")}>
        <Ellipsis /> <span class="wide">This file</span>
      </button>
      {shown === "actions" && (
        <Dialog title={name} onClose={close}>
          {user && (
            <p class="aside">{user.name} names this file, and would have to be changed to match.</p>
          )}
          <NameForm
            start={name}
            others={files.map((file) => file.name).filter((other) => other !== name)}
            action="Rename"
            onName={(now) => {
              rename(desk, name, now);
              close();
            }}
          />
          <div class="actions ruled">
            <button onClick={() => download(name.replace(/.*\//, ""), text)}>Save a copy</button>
            {name !== main && isRules(name) && !isMod({ name, text }) && (
              <button
                onClick={() => {
                  desk.change({ main: name });
                  close();
                }}
              >
                Make it the main file
              </button>
            )}
            {name !== main && (
              <button class="danger" onClick={() => show("removal")}>
                Remove
              </button>
            )}
          </div>
        </Dialog>
      )}
      {shown === "removal" && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove it"
          onClose={close}
          onConfirm={() => rename(desk, name, undefined)}
        >
          Its text cannot be brought back.
        </Confirm>
      )}
    </>
  );
}
