// Makes a sample larger, on every core.
import type { CompileOptions } from "../../module/index.js";
import { cores, run } from "../work/pool.js";
import { MOST_GAMES, readDrawable, type Drawable } from "./figures.js";
import type { Sample } from "./tasks.js";

/** A phone's battery is worth more than another decimal place. */
const MOST_SAMPLING_MS = 20_000;
const FIRST_SHARD_MS = 300;
const LONGEST_SHARD_MS = 2400;

/**
 * Each core takes the next range of games as soon as it is free. Shards are added in order, so that
 * the sample never has a gap. One core is the solver's until that has finished.
 */
export async function sharpen(
  source: CompileOptions,
  first: { sample: Sample; gamesPerMs: number },
  solving: Promise<unknown>,
  signal: AbortSignal,
  onSample: (data: Drawable, share: number) => void,
): Promise<void> {
  const started = performance.now();
  const shareAt = (games: number): number =>
    Math.max(games / MOST_GAMES, (performance.now() - started) / MOST_SAMPLING_MS);
  let total = first.sample.shard;
  let added = 0;
  const show = ({ shard, drawable }: Sample): void => {
    const data = readDrawable(drawable);
    [total, added] = [shard, data.games ?? 0];
    onSample(data, shareAt(added));
  };
  show(first.sample);

  /** By how many games come before each. */
  const finished = new Map<number, { shard: string; games: number }>();
  let adding = Promise.resolve();
  const addFinished = async (): Promise<void> => {
    const shards = [];
    for (let at = added, next; (next = finished.get(at)); at += next.games) {
      shards.push(next.shard);
      finished.delete(at);
    }
    if (shards.length > 0) show(await run("addShards", [total, ...shards], { signal }));
  };

  let handedOut = added;
  const play = async (): Promise<void> => {
    let { gamesPerMs } = first;
    for (
      let time = FIRST_SHARD_MS;
      shareAt(handedOut) < 1;
      time = Math.min(2 * time, LONGEST_SHARD_MS)
    ) {
      const [before, now] = [handedOut, performance.now()];
      const games = Math.ceil(Math.min(gamesPerMs * time, MOST_GAMES - before, MOST_GAMES / cores));
      handedOut += games;
      const shard = await run("playShard", { source, firstGame: before + 1, games }, { signal });
      gamesPerMs = games / Math.max(performance.now() - now, 1);
      finished.set(before, { shard, games });
      adding = adding.then(addFinished);
      // It is awaited at the end.
      adding.catch(() => undefined);
    }
  };
  await Promise.all(
    Array.from({ length: cores }, (_, core) => (core === 1 ? solving.then(play) : play())),
  );
  await adding;
}
