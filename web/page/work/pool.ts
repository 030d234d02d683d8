// Workers for tasks that keep nothing between them.
import {
  Channel,
  Vanished,
  type InputOf,
  type Listeners,
  type ResultOf,
  type TaskName,
} from "./channel.js";

export const cores = Math.max(navigator.hardwareConcurrency || 1, 1);

/** Only ending a worker can stop its task. A warm worker is worth this wait to see if it finishes. */
const GRACE_MS = 250;
const MOST_IDLE_MEMORY = 256 * 2 ** 20;

/** The last was used most lately. One is started at once, since the first odds will need it. */
const idle = [new Channel()];
const unwanted = new Set<Promise<unknown>>();

function giveBack(channel: Channel): void {
  if (channel.memory > MOST_IDLE_MEMORY || idle.length > cores) channel.close();
  if (!channel.isClosed) idle.push(channel);
}

type Options<Name extends TaskName> = Listeners<Name> & { signal?: AbortSignal };

function runOn<Name extends TaskName>(
  channel: Channel,
  task: Name,
  input: InputOf<Name>,
  { signal, onProgress, onInterim }: Options<Name>,
): Promise<ResultOf<Name>> {
  const answer = channel.call(task, input, {
    onProgress: (share) => (signal?.aborted ? undefined : onProgress?.(share)),
    onInterim: (value) => (signal?.aborted ? undefined : onInterim?.(value)),
  });
  return new Promise((resolve, reject) => {
    let grace: number | undefined;
    const abandon = (): void => {
      reject(signal?.reason as Error);
      unwanted.add(ended);
      grace = setTimeout(() => {
        channel.close();
      }, GRACE_MS);
    };
    const ended = answer.then(resolve, reject).finally(() => {
      clearTimeout(grace);
      signal?.removeEventListener("abort", abandon);
      unwanted.delete(ended);
      giveBack(channel);
    });
    if (signal?.aborted) abandon();
    else signal?.addEventListener("abort", abandon);
  });
}

export async function run<Name extends TaskName>(
  task: Name,
  input: InputOf<Name>,
  options: Options<Name> = {},
): Promise<ResultOf<Name>> {
  if (idle.length === 0 && unwanted.size > 0) await Promise.race(unwanted);
  options.signal?.throwIfAborted();
  try {
    return await runOn(idle.pop() ?? new Channel(), task, input, options);
  } catch (error) {
    if (!(error instanceof Vanished)) throw error;
    // Whatever took one idle worker has probably taken the rest.
    for (const channel of idle.splice(0)) channel.close();
    return runOn(new Channel(), task, input, options);
  }
}
