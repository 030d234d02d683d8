// Starting a game, and going back to one.
import { FolderOpen, Play } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { Description, Seat } from "../../module/index.js";
import type { Desk } from "../keeping/desk.js";
import { scenarioTitle } from "../keeping/scenario.js";
import { newSeed, readSeed } from "../tools/tool.js";
import { CheckField, FileButton, Form, SelectField, TextField } from "../widgets/fields.js";
import { Fold } from "../widgets/fold.js";
import { KeptList } from "../widgets/kept-list.js";
import { JobStatus } from "../widgets/outcome.js";
import { useJob } from "../work/job.js";
import { run } from "../work/pool.js";
import { addGame, downloadGame, games, openSavedGame } from "./games.js";

export function SeatField({
  sides,
  seat,
  onChange,
}: {
  sides: readonly string[];
  seat: Seat;
  onChange: (seat: Seat) => void;
}): VNode {
  const seats: [string, Seat][] = [
    ["all sides, passed round", {}],
    ["an umpire, who sees all", { seesAll: true }],
    ...sides.map((side): [string, Seat] => [`${side} alone, against Muster`, { side }]),
  ];
  return (
    <SelectField
      label="The phone is for"
      options={seats.map(([label, each]) => ({ label, value: JSON.stringify(each) }))}
      value={JSON.stringify(seat)}
      onChange={(value) => onChange(JSON.parse(value) as Seat)}
    />
  );
}

function NewGame({ desk }: { desk: Desk }): VNode {
  const [checking, starting] = [useJob<Description>(), useJob()];
  const [seat, setSeat] = useState<Seat>({});
  const [playersRoll, setPlayersRoll] = useState(false);
  const [seed, setSeed] = useState("");
  const { mods, settings, rosters } = desk.scenario.value.controls;
  // In play, the players say what happens.
  const source = { ...desk.source.value, events: [], facts: [] };
  useEffect(() => {
    checking.start((watching) => run("describe", source, watching));
  }, [desk.source.value]);
  const start = (): void => {
    starting.start(async (watching) => {
      await addGame(
        await run(
          "newGame",
          { source, seed: readSeed(seed.trim() || newSeed()), playersRoll },
          watching,
        ),
        seat,
      );
    });
  };
  const changes = [
    ...mods,
    ...Object.entries({ ...settings, ...rosters }).map((pair) => pair.join(" = ")),
  ];
  return (
    <Form class="card" onSubmit={start}>
      <h2>A new game of {scenarioTitle(desk.scenario.value)}</h2>
      <p class="aside">
        {changes.length > 0 && `With ${changes.join(", ")}. `}
        <a href="#library">Choose another scenario</a>
      </p>
      <SeatField sides={checking.result.value?.sides ?? []} seat={seat} onChange={setSeat} />
      <CheckField
        label="We roll our own dice and draw our own cards"
        checked={playersRoll}
        onChange={setPlayersRoll}
      />
      <Fold summary="Repeat a game’s dice">
        <TextField
          label="Seed"
          inputMode="numeric"
          placeholder="at random"
          value={seed}
          onChange={setSeed}
        />
      </Fold>
      <JobStatus job={checking.failure.value ? checking : starting} doing="Setting up" />
      <div class="actions">
        <button class="primary" disabled={checking.failure.value !== undefined}>
          <Play /> Start the game
        </button>
      </div>
    </Form>
  );
}

export function Lobby({ desk }: { desk: Desk }): VNode {
  const opening = useJob();
  const kept = games.list();
  const open = ([file]: File[]): void => {
    if (file) opening.start(() => openSavedGame(file));
  };
  return (
    <div class="sheet">
      <h1>At the table</h1>
      <p class="lead">
        Muster rolls the dice, keeps each side’s secrets, and says what happens and why.
      </p>
      {kept.length > 0 && (
        <section class="card">
          <h2>Your games</h2>
          <KeptList
            shelf={games}
            route="play"
            titleOf={({ title }) => title}
            detailOf={({ progress }) => progress}
            onSave={downloadGame}
          />
        </section>
      )}
      <NewGame desk={desk} />
      <div class="actions">
        <FileButton onFiles={open}>
          <FolderOpen /> Open a saved game
        </FileButton>
      </div>
      <JobStatus job={opening} doing="Opening the game" />
    </div>
  );
}
