import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";

import { asFailure, type Failure } from "./messages.js";

export interface Watching {
  signal: AbortSignal;
  onProgress: (share: number) => void;
}

/** Long work whose progress is shown. Starting it again stops what it was doing. */
export class Job<Result> {
  readonly result = signal<Result | undefined>(undefined);
  readonly failure = signal<Failure | undefined>(undefined);
  /** From 0 to 1 while it is running. */
  readonly progress = signal<number | undefined>(undefined);
  readonly wasStopped = signal(false);
  #controller: AbortController | undefined;
  #work: ((watching: Watching) => Promise<Result>) | undefined;

  start(work: (watching: Watching) => Promise<Result>): void {
    this.#controller?.abort();
    const { signal: aborting } = (this.#controller = new AbortController());
    this.#work = work;
    this.progress.value = 0;
    this.wasStopped.value = false;
    const end = (result: Result | undefined, failure?: Failure): void => {
      if (aborting.aborted) return;
      this.result.value = result;
      this.failure.value = failure;
      this.progress.value = undefined;
    };
    work({ signal: aborting, onProgress: (share) => (this.progress.value = share) }).then(
      end,
      (error: unknown) => {
        end(undefined, asFailure(error));
      },
    );
  }

  readonly again = (): void => {
    if (this.#work) this.start(this.#work);
  };

  readonly stop = (): void => {
    this.#controller?.abort();
    this.wasStopped.value = this.progress.peek() !== undefined;
    this.progress.value = undefined;
  };
}

/** It is stopped when its component goes. */
export function useJob<Result = void>(): Job<Result> {
  const job = useMemo(() => new Job<Result>(), []);
  useEffect(() => job.stop, [job]);
  return job;
}
