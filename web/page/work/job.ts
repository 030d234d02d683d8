import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";

import { asFailure, type Failure } from "./messages.js";

export interface Watching {
  signal: AbortSignal;
  onProgress: (share: number) => void;
}

const QUICK_MS = 400;

/** Long work whose progress is shown. Starting it again stops what it was doing. */
export class Job<Result> {
  readonly result = signal<Result | undefined>(undefined);
  readonly failure = signal<Failure | undefined>(undefined);
  /** From 0 to 1, once it has been running for long enough to be worth showing. */
  readonly progress = signal<number | undefined>(undefined);
  readonly wasStopped = signal(false);
  #isRunning = false;
  #controller: AbortController | undefined;
  #work: ((watching: Watching) => Promise<Result>) | undefined;

  start(work: (watching: Watching) => Promise<Result>): void {
    this.#controller?.abort();
    const { signal: aborting } = (this.#controller = new AbortController());
    this.#work = work;
    this.#isRunning = true;
    let share = 0;
    const show = (): void => {
      if (!aborting.aborted) this.progress.value = share;
    };
    let wait: number | undefined = setTimeout(() => {
      wait = undefined;
      show();
    }, QUICK_MS);
    const onProgress = (now: number): void => {
      share = now;
      if (wait === undefined) show();
    };
    this.wasStopped.value = false;
    const end = (result: Result | undefined, failure?: Failure): void => {
      clearTimeout(wait);
      if (aborting.aborted) return;
      this.#isRunning = false;
      this.result.value = result;
      this.failure.value = failure;
      this.progress.value = undefined;
    };
    work({ signal: aborting, onProgress }).then(end, (error: unknown) => {
      end(undefined, asFailure(error));
    });
  }

  readonly again = (): void => {
    if (this.#work) this.start(this.#work);
  };

  readonly stop = (): void => {
    this.#controller?.abort();
    this.wasStopped.value = this.#isRunning;
    this.#isRunning = false;
    this.progress.value = undefined;
  };
}

/** It is stopped when its component goes. */
export function useJob<Result = void>(): Job<Result> {
  const job = useMemo(() => new Job<Result>(), []);
  useEffect(() => job.stop, [job]);
  return job;
}
