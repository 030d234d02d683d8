// What is wanted less often in a game.
import { Ellipsis } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { Dialog } from "../widgets/dialog.js";
import { Form, TextField } from "../widgets/fields.js";
import { downloadGame, games, type KeptGame } from "./games.js";
import { SeatField } from "./lobby.js";
import type { Seen } from "./sitting.js";

export function GameMenu({ panel, sitting, kept }: Seen & { kept: KeptGame }): VNode {
  const [isOpen, setOpen] = useState(false);
  const [destination, setDestination] = useState("");
  const [seat, setSeat] = useState(kept.seat);
  const playTo = (line: string): void => {
    setOpen(false);
    sitting.say(line);
  };
  return (
    <>
      <button class="icon" aria-label="More for this game" onClick={() => setOpen(true)}>
        <Ellipsis />
      </button>
      {isOpen && (
        <Dialog title="This game" onClose={() => setOpen(false)}>
          {panel.prompt.sort === "play" && !panel.over && !panel.secret && (
            <>
              <div class="options">
                <button onClick={() => playTo("step")}>Play one phase</button>
                <button onClick={() => playTo("turn")}>Finish the turn</button>
                <button onClick={() => playTo("to the end")}>Play to the end</button>
              </div>
              <Form
                class="inline"
                onSubmit={() => playTo(`to ${destination.trim().replace(/^\d{1,3}$/, "turn $&")}`)}
              >
                <TextField
                  label="Play on to"
                  required
                  value={destination}
                  onChange={setDestination}
                  placeholder="turn 5, or 2 PM"
                />
                <button>Go</button>
              </Form>
            </>
          )}
          <Form class="inline" onSubmit={() => games.put(sitting.id, { ...kept, seat })}>
            {/* Sitting as one side would leave any other's open question to its policy. */}
            <SeatField
              sides={panel.prompt.sort === "play" ? panel.sides : [kept.seat.side ?? []].flat()}
              seat={seat}
              onChange={setSeat}
            />
            <button>Change</button>
          </Form>
          {JSON.stringify(seat) !== JSON.stringify(kept.seat) && (seat.seesAll ?? seat.side) && (
            <p class="failure" role="alert">
              That shows {seat.side ? `${seat.side}’s` : "every side’s"} secrets to whoever has the
              phone.
            </p>
          )}
          <div class="actions ruled">
            <p class="aside">
              The file holds every side’s secrets. <code>muster play</code> opens it too.
            </p>
            <a href="#play">All games</a>
            <button onClick={() => downloadGame(kept)}>Save as a file</button>
          </div>
        </Dialog>
      )}
    </>
  );
}
