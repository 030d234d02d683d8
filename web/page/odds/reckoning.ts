// Works out odds: exactly if it can, and meanwhile by sampling on every core.
import type { CompileOptions, Diagnostic } from "../../module/index.js";
import type { ResultOf } from "../work/channel.js";
import type { Watching } from "../work/job.js";
import { run } from "../work/pool.js";
import { figuresOf, readDrawable, type Drawable, type Figures } from "./figures.js";
import { sharpen } from "./sampling.js";
import type { Outline } from "./tasks.js";

export interface Reckoning extends Watching {
  fractions?: boolean;
  onOutline?: (outline: Outline) => void;
  /** Is given better figures each time. */
  onFigures: (figures: Figures) => void;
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
  const solving: Promise<ResultOf<"solve">> = run(
    "solve",
    { source, fractions },
    {
      signal,
      onProgress,
      onInterim(interim) {
        if ("outline" in interim) onOutline?.(interim.outline);
        else sampling = sharpen(source, interim, solving, sampler.signal, onSample);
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
