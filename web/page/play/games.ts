// The games that are kept in the browser.
import * as v from "valibot";

import type { Seat } from "../../module/index.js";
import { download, stemOf } from "../keeping/saving.js";
import { newId, Shelf } from "../keeping/shelf.js";
import { go } from "../route.js";
import { run } from "../work/pool.js";

const gameSchema = v.object({
  title: v.string(),
  /** How far it has got, in words that everyone may see. */
  progress: v.string(),
  seat: v.object({ side: v.optional(v.string()), seesAll: v.optional(v.boolean()) }),
  /** The sides that have news which they have not read. */
  called: v.array(v.string()),
  /** The very file of `muster play`. */
  save: v.string(),
});

export type KeptGame = v.InferOutput<typeof gameSchema>;

export const games = new Shelf("game", gameSchema);

const MOST_BYTES = 256 * 2 ** 20;

export async function addGame(save: string, seat: Seat = {}): Promise<void> {
  const title = await run("titleOfGame", save);
  const id = newId();
  games.put(id, { title, progress: "", seat, called: [], save });
  go(`play/${id}`);
}

export async function openSavedGame(file: File): Promise<void> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large to be a saved game.`);
  await addGame(await file.text());
}

export function downloadGame({ title, save }: KeptGame): void {
  download(`${stemOf(title)}.game.json`, save);
}
