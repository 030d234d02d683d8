import { Download, Printer } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

import { download, downloadRules, printPage, printRules, stemOf } from "../keeping/saving.js";
import { scenarioTitle } from "../keeping/scenario.js";
import { CheckField, SelectField, TextField } from "../widgets/fields.js";
import { JobStatus } from "../widgets/outcome.js";
import { useJob, type Watching } from "../work/job.js";
import { run } from "../work/pool.js";
import { newSeed, readSeed, type ToolProps } from "./tool.js";

function Buttons(props: { what: string; onSave: () => void; onPrint?: () => void }): VNode {
  return (
    <div class="actions">
      {props.onPrint && (
        <button aria-label={`Print ${props.what}`} onClick={props.onPrint}>
          <Printer /> Print
        </button>
      )}
      <button aria-label={`Save ${props.what}`} onClick={props.onSave}>
        <Download /> Save
      </button>
    </div>
  );
}

/** Something that a worker has to write first. */
function Written(props: {
  title: string;
  name: string;
  write: (watching: Watching) => Promise<string>;
  children: ComponentChildren;
}): VNode {
  const job = useJob();
  const deliver = (use: (text: string) => void): void => {
    job.start(async (watching) => {
      use(await props.write(watching));
    });
  };
  const save = (text: string): void => {
    // Without this mark, Excel takes a CSV file for the computer's own encoding.
    download(props.name, props.name.endsWith(".csv") ? `\uFEFF${text}` : text);
  };
  return (
    <section class="card">
      <h3>{props.title}</h3>
      {props.children}
      <Buttons
        what={props.title.toLowerCase()}
        onSave={() => deliver(save)}
        onPrint={props.name.endsWith(".html") ? () => deliver(printPage) : undefined}
      />
      <JobStatus job={job} doing="Writing it" />
    </section>
  );
}

export function Save({ desk, description }: ToolProps): VNode {
  const [scenario, source] = [desk.scenario.value, desk.source.value];
  const stem = stemOf(scenarioTitle(scenario));
  const [seed, setSeed] = useState(newSeed);
  const [side, setSide] = useState("");
  const [fractions, setFractions] = useState(false);
  return (
    <>
      <section class="card">
        <h3>The rules</h3>
        <p>
          {scenario.files.length > 1
            ? "All of the scenario's files, as a zip archive."
            : "The text, as a file."}{" "}
          A browser can be told to forget what it keeps, so save what matters.
        </p>
        <Buttons
          what="the rules"
          onSave={() => downloadRules(scenario)}
          onPrint={() => printRules(scenario)}
        />
      </section>
      <Written
        title="The report"
        name={`${stem}_report.html`}
        write={(watching) => run("writeReport", { source }, watching)}
      >
        <p>One page with the curves, the tables with their chances, and what any mods change.</p>
      </Written>
      <Written
        title="Schedules"
        name={`${stem}_${side ? stemOf(side) : "all"}_schedule.html`}
        write={async (watching) =>
          run("writeSchedule", { source, seed: readSeed(seed), side: side || undefined }, watching)
        }
      >
        <p>
          One game rolled in advance, with a sheet for each side, for a table with no phone. Keep
          the seed from the players.
        </p>
        <div class="fields">
          <SelectField
            label="For"
            value={side}
            onChange={setSide}
            options={[{ label: "every side", value: "" }, ...(description?.sides ?? [])]}
          />
          <TextField label="Seed" inputMode="numeric" value={seed} onChange={setSeed} />
        </div>
      </Written>
      <Written
        title="The odds as CSV"
        name={`${stem}_odds.csv`}
        write={(watching) => run("writeCsv", { source, fractions }, watching)}
      >
        <p>A line for each outcome, for a spreadsheet.</p>
        <CheckField label="With exact fractions" checked={fractions} onChange={setFractions} />
      </Written>
    </>
  );
}
