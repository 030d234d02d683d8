// The user's own scenarios, and those that come with Muster.
import { FilePlus, FolderOpen, Link } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { addScenario, scenarios } from "../keeping/desk.js";
import { readLink } from "../keeping/link.js";
import { openFiles } from "../keeping/opening.js";
import { downloadRules } from "../keeping/saving.js";
import { scenarioOf, scenarioTitle } from "../keeping/scenario.js";
import { Dialog } from "../widgets/dialog.js";
import { FileButton, Form, TextField } from "../widgets/fields.js";
import { KeptList } from "../widgets/kept-list.js";
import { JobStatus } from "../widgets/outcome.js";
import { counted } from "../widgets/words.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import { catalogue, type Item } from "./catalogue.js";

const BLANK = 'ruleset "My scenario"\n\nsides Red, Blue\nplay 8 turns\n\n';

const shelves: Record<Item["shelf"], string> = {
  Examples: "Whole scenarios to read, change and play. Your changes go into a copy.",
  Scenarios: "Battles from The Gamers’ Civil War Brigade Series, with staged reinforcements.",
  Systems: "Rules from published games. A scenario that builds on one needs only its forces.",
  Mods: "Changes that are laid over a scenario without touching its text.",
  Mechanisms: "One idea each, to borrow.",
};

function start(text: string): void {
  addScenario(scenarioOf([{ name: "my_scenario.rules", text }]));
}

function StartFrom({ item }: { item: Item }): VNode {
  const job = useJob();
  const begin = (): void => {
    job.start(async (watching) => {
      start(await run("startFrom", item.path.replace("rulesets/", ""), watching));
    });
  };
  return (
    <>
      <button aria-label={`Start a scenario from ${item.title}`} onClick={begin}>
        Start a scenario
      </button>
      <JobStatus job={job} doing="Starting" />
    </>
  );
}

function OpenLink({ onClose }: { onClose: () => void }): VNode {
  const [link, setLink] = useState("");
  const job = useJob();
  const open = (): void => {
    job.start(async () => {
      addScenario(await readLink(link));
    });
  };
  return (
    <Dialog title="Open a link" onClose={onClose}>
      <Form onSubmit={open}>
        <TextField
          label="Link"
          required
          value={link}
          onChange={setLink}
          hint="It can have been made on any copy of this page."
        />
        <JobStatus job={job} doing="Opening" />
        <div class="actions">
          <button class="primary">Open it</button>
        </div>
      </Form>
    </Dialog>
  );
}

export function Library(): VNode {
  const [isPasting, setPasting] = useState(false);
  return (
    <div class="sheet broad">
      <h1>Library</h1>
      <section class="card">
        <h2>Your scenarios</h2>
        {scenarios.items.value.size === 0 && (
          <p class="aside">Whatever you change is kept here, in this browser.</p>
        )}
        <KeptList
          shelf={scenarios}
          route="write"
          titleOf={scenarioTitle}
          detailOf={({ files }) => counted(files.length, "file")}
          onSave={downloadRules}
        />
        <div class="chips">
          <button onClick={() => start(BLANK)}>
            <FilePlus /> New scenario
          </button>
          <FileButton onFiles={openFiles}>
            <FolderOpen /> Open files
          </FileButton>
          <button onClick={() => setPasting(true)}>
            <Link /> Open a link
          </button>
        </div>
        {isPasting && <OpenLink onClose={() => setPasting(false)} />}
      </section>
      {Object.entries(shelves).map(([shelf, words]) => (
        <section key={shelf}>
          <h2>{shelf}</h2>
          <p class="lead">{words}</p>
          <ul class="shelf">
            {catalogue
              .filter((item) => item.shelf === shelf)
              .map((item) => (
                <li key={item.path} class="card">
                  <a href={`#library/${item.path}`}>{item.title}</a>
                  {shelf !== "Scenarios" && item.blurb && <p>{item.blurb}</p>}
                  {shelf === "Systems" && <StartFrom item={item} />}
                </li>
              ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
