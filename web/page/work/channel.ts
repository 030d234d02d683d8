// One worker, as the page sees it.
import script from "#worker";

import { Crashed, MusterError } from "../../module/errors.js";
import { compileWasm } from "../../module/unpack.js";
import type { Reply, Reporter, Request } from "./messages.js";
import type * as tasks from "./tasks.js";

export type TaskName = keyof typeof tasks;
export type InputOf<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type ResultOf<Name extends TaskName> = ReturnType<(typeof tasks)[Name]>;
type InterimOf<Name extends TaskName> =
  Parameters<(typeof tasks)[Name]> extends [unknown, Reporter<infer Interim>] ? Interim : never;

export interface Listeners<Name extends TaskName> {
  onProgress?: (share: number) => void;
  onInterim?: (value: InterimOf<Name>) => void;
}

/** A worker can vanish with no event. One that is idle and does not take a task in this time has. */
const SILENCE_MS = 3000;

/** The worker was dead before its task began, so the task is not to blame. */
export class Vanished extends Crashed {}

const wasm = compileWasm(document.getElementById("packed-engine")?.textContent ?? "");
// A page that is opened from a disk can start only a classic worker, from a blob.
const scriptUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

export class Channel {
  readonly #worker = new Worker(scriptUrl);
  /** It is undefined while the worker is idle. */
  #queue: Promise<unknown> | undefined;
  #fail: ((error: Error) => void) | undefined;
  #end: Error | undefined;
  /** WebAssembly never gives memory back. */
  memory = 0;

  constructor() {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.close(new (this.#fail ? Crashed : Vanished)("Muster's worker stopped unexpectedly."));
    };
    this.#queue = wasm
      .then((compiled) => this.#exchange({ wasm: compiled }, {}))
      .catch((error: unknown) => {
        this.close(
          new MusterError(
            "This browser cannot run Muster, which needs Chrome or Edge 110, Firefox 115 or " +
              `Safari 16.4. It said: ${String(error)}`,
          ),
        );
      });
  }

  get isClosed(): boolean {
    return this.#end !== undefined;
  }

  call<Name extends TaskName>(
    task: Name,
    input: InputOf<Name>,
    listeners: Listeners<Name> = {},
  ): Promise<ResultOf<Name>> {
    const send = (): Promise<unknown> => this.#exchange({ task, input }, listeners);
    // An idle worker starts at once, and so works while the page draws.
    const answer = this.#queue?.then(send) ?? send();
    const leave = (): void => {
      if (this.#queue === queue) this.#queue = undefined;
    };
    const queue = (this.#queue = answer.then(leave, leave));
    return answer as Promise<ResultOf<Name>>;
  }

  close(why: Error = new DOMException("The work was stopped.", "AbortError")): void {
    this.#end ??= why;
    this.#worker.terminate();
    this.#fail?.(this.#end);
  }

  #exchange<Name extends TaskName>(request: Request, listeners: Listeners<Name>): Promise<unknown> {
    if (this.#end) return Promise.reject(this.#end);
    const vanish = (): void => {
      this.close(new Vanished("Muster's worker stopped unexpectedly."));
    };
    const silence = "task" in request ? setTimeout(vanish, SILENCE_MS) : undefined;
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        clearTimeout(silence);
        if (data.sort === "progress") listeners.onProgress?.(data.share);
        if (data.sort === "interim") listeners.onInterim?.(data.value as InterimOf<Name>);
        if (data.sort === "ready") resolve(undefined);
        if (data.sort === "done") {
          this.memory = data.memory;
          resolve(data.value);
        }
        if (data.sort === "failed") {
          const error = Object.assign(new MusterError(data.failure.message), data.failure);
          if (error.name === "Crashed") this.close(error);
          reject(error);
        }
      };
      this.#worker.postMessage(request);
    }).finally(() => {
      clearTimeout(silence);
      this.#fail = undefined;
    });
  }
}
