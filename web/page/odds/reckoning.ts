// Works out odds: exactly if it can, and meanwhile by sampling on every core.
import type { CompileOptions, Diagnostic } from "../../module/index.js";
import type { Watching } from "../work/job.js";
import { cores, run } from "../work/pool.js";
import { figuresOf, MOST_GAMES, readDrawable, type Drawable, type Figures } from "./figures.js";
import type { Outline, Sample } from "./tasks.js";

/** A phone's battery is worth more than another decimal place. */
const MOST_SAMPLING_MS = 20_000;
const FIRST_ROUND_MS = 250;
const LONGEST_ROUND_MS = 1500;

export interface Reckoning extends Watching {
  fractions?: boolean;
  onOutline?: (outline: Outline) => void;
  /** Is given better figures each time. */
  onFigures: (figures: Figures) => void;
}

/** Each round gives every free core the next range of games, so that the sample has no gaps. */
async function sharpen(
  source: CompileOptions,
  first: { sample: Sample; gamesPerMs: number },
  signal: AbortSignal,
  freeCores: () => number,
  onSample: (data: Drawable, share: number) => void,
): Promise<void> {
  const started = performance.now();
  let { sample, gamesPerMs } = first;
  for (let round = FIRST_ROUND_MS; ; round = Math.min(2 * round, LONGEST_ROUND_MS)) {
    const data = readDrawable(sample.drawable);
    const [played, now] = [data.games ?? 0, performance.now()];
    const share = Math.max(played / MOST_GAMES, (now - started) / MOST_SAMPLING_MS);
    onSample(data, share);
    if (share >= 1) return;
    const each = Math.ceil(Math.min(gamesPerMs * round, (MOST_GAMES - played) / freeCores()));
    const starts = Array.from({ length: freeCores() }, (_, core) => played + core * each);
    const shards = await Promise.all(
      starts
        .filter((start) => start < MOST_GAMES)
        .map((start) =>
          run(
            "playShard",
            { source, firstGame: start + 1, games: Math.min(each, MOST_GAMES - start) },
            { signal },
          ),
        ),
    );
    gamesPerMs = each / Math.max(performance.now() - now, 1);
    sample = await run("addShards", [sample.shard, ...shards], { signal });
  }
}

export async function reckon(source: CompileOptions, reckoning: Reckoning): Promise<void> {
  const { signal, fractions = false, onProgress, onOutline, onFigures } = reckoning;
  const sampler = new AbortController();
  const stopSampling = (): void => {
    sampler.abort();
  };
  signal.addEventListener("abort", stopSampling);
  let solved: { data: Drawable; obstacles: Diagnostic[] } | undefined;
  let sampled: Drawable | undefined;
  let sampling: Promise<void> | undefined;
  const show = (): void => {
    if (solved) onFigures(figuresOf(solved.data, sampled, solved.obstacles));
    else if (sampled) onFigures(figuresOf(sampled));
  };
  const onSample = (data: Drawable, share: number): void => {
    sampled = data;
    if (solved) onProgress(share);
    show();
  };
  const freeCores = (): number => (solved ? cores : Math.max(cores - 1, 1));
  const solving = run(
    "solve",
    { source, fractions },
    {
      signal,
      onProgress,
      onInterim(interim) {
        if ("outline" in interim) onOutline?.(interim.outline);
        else sampling = sharpen(source, interim, sampler.signal, freeCores, onSample);
        // It is awaited below, unless the solver makes it needless.
        sampling?.catch(() => undefined);
      },
    },
  );
  try {
    const answer = await solving;
    solved = answer && { data: readDrawable(answer.drawable), obstacles: answer.obstacles };
    if (solved?.data.unsolved?.length === 0) sampled = undefined;
    show();
    if (sampled) await sampling;
  } finally {
    stopSampling();
  }
}
