// One game while it is on the screen. All that is secret lives here and in its worker, and so goes
// with a reload or on leaving. On a shared phone, a game opens as everyone may see it.
import { batch, effect, signal, untracked } from "@preact/signals";

import type { Button, NewsLine, Panel } from "../../module/index.js";
import { Channel, Vanished } from "../work/channel.js";
import { Job } from "../work/job.js";
import { run } from "../work/pool.js";
import { games, type KeptGame } from "./games.js";
import type { Turned } from "./tasks.js";

const SETTLING_MS = 300;

function progressOf({ over, turn, time }: Panel): string {
  if (over) return "Finished";
  return turn === 0 ? "Not begun" : `Turn ${String(turn)}${time ? `, ${time}` : ""}`;
}

export function isRefused(panel: Panel): boolean {
  return panel.notes.some(({ sort }) => sort === "refusal");
}

/** It is the same for two panels that ask the same viewer the same thing. */
export function placeOf(panel: Panel | undefined): string {
  return JSON.stringify(
    panel && [panel.turn, panel.step, panel.viewer, panel.secret, panel.prompt.words],
  );
}

/** The umpire says each thing once, as to a terminal. A screen keeps it until the game moves on. */
function carriedOver(last: Panel | undefined, next: Panel, keepsNews: boolean): Panel {
  if (!last || placeOf(last) !== placeOf(next)) return next;
  const cued = new Set(
    last.position.flatMap(({ values }) =>
      values.filter((each) => each.cued).map(({ path }) => path),
    ),
  );
  return {
    ...next,
    news: next.news.length === 0 && keepsNews ? last.news : next.news,
    events: next.events.map((event, at) => ({
      ...event,
      cued: event.cued || (last.events[at]?.cued ?? false),
    })),
    position: next.position.map((owner) => ({
      ...owner,
      values: owner.values.map((each) => ({ ...each, cued: each.cued || cued.has(each.path) })),
    })),
  };
}

export class Sitting {
  readonly job = new Job<void>();
  readonly panel = signal<Panel | undefined>(undefined);
  /** Whether the screen is ignoring taps. */
  readonly isSettling = signal(false);
  #settling: number | undefined;
  readonly isPressing = signal(false);
  #channel: Channel | undefined;
  /** What everyone last saw, which comes back when a side has had its look. */
  #beforePassing: Panel | undefined;
  /** As it was last read or written here. */
  #kept: KeptGame | undefined;

  constructor(readonly id: string) {}

  /** Follows what other tabs do to the game, and gives the way to stop. */
  follow(): () => void {
    const dispose = effect(() => {
      const kept = games.items.value.get(this.id)?.value;
      const isKnown =
        kept?.save === this.#kept?.save &&
        JSON.stringify(kept?.seat) === JSON.stringify(this.#kept?.seat);
      if (!kept) return;
      this.#kept = kept;
      if (!isKnown) untracked(this.reopen);
    });
    return () => {
      dispose();
      this.job.stop();
      this.#channel?.close();
    };
  }

  readonly reopen = (): void => {
    this.#channel?.close();
    this.panel.value = undefined;
    this.job.start(async ({ signal: stopping }) => {
      await this.#open(stopping);
    });
  };

  async #open(stopping: AbortSignal): Promise<Channel> {
    const channel = (this.#channel = new Channel());
    const { save = "", seat = {} } = this.#kept ?? {};
    this.panel.value = undefined;
    this.#take(await this.#stoppable(channel, stopping, channel.call("resume", { save, seat })));
    return channel;
  }

  /** Only ending the worker stops it. The game is then as it was last kept. */
  async #stoppable<Result>(
    channel: Channel,
    stopping: AbortSignal,
    work: Promise<Result>,
  ): Promise<Result> {
    const close = (): void => {
      channel.close();
    };
    stopping.addEventListener("abort", close);
    try {
      return await work;
    } finally {
      stopping.removeEventListener("abort", close);
      if (channel.isClosed && channel === this.#channel) this.panel.value = undefined;
    }
  }

  /** A second tap before the first is answered is dropped, since it was aimed at the old screen. */
  readonly press = (button: Button, onTaken?: (panel: Panel) => void): void => {
    const [channel, before] = [this.#channel, this.panel.peek()];
    if (!channel || this.isPressing.peek()) return;
    this.isPressing.value = true;
    this.job.start(async ({ signal: stopping }) => {
      const pressOn = (worker: Channel): Promise<Turned> =>
        this.#stoppable(worker, stopping, worker.call("press", button));
      const turned = await pressOn(channel)
        .catch(async (error: unknown) => {
          if (!(error instanceof Vanished)) throw error;
          const fresh = await this.#open(stopping);
          return placeOf(this.panel.peek()) === placeOf(before) ? pressOn(fresh) : undefined;
        })
        .finally(() => (this.isPressing.value = false));
      if (!turned) return;
      this.#take(turned, button);
      this.#settle();
      onTaken?.(this.panel.peek() ?? turned.panel);
    });
  };

  /** For a moment, so that the second half of a double tap does not land on the next screen. */
  #settle(): void {
    clearTimeout(this.#settling);
    this.isSettling.value = true;
    this.#settling = setTimeout(() => (this.isSettling.value = false), SETTLING_MS);
  }

  readonly say = (line: string): void => {
    this.press({ sort: "line", line });
  };

  #take({ panel, save }: Turned, button?: Button): void {
    const kept = this.#kept;
    if (!kept) return;
    const called = [...new Set([...kept.called, ...panel.called])].filter(
      (side) => side !== panel.viewer,
    );
    const next = { ...kept, save, called, progress: progressOf(panel) };
    const last = this.panel.peek();
    const isBack = (last?.secret ?? false) && !panel.secret;
    const earlier =
      button && button.sort !== "undo" ? (isBack ? this.#beforePassing : last) : undefined;
    const shown = carriedOver(earlier, panel, isBack || isRefused(panel));
    if (!panel.secret && panel.prompt.sort !== "hand_over") this.#beforePassing = shown;
    batch(() => {
      this.panel.value = shown;
      if (JSON.stringify(next) !== JSON.stringify(kept)) games.put(this.id, (this.#kept = next));
    });
  }

  async log(): Promise<NewsLine[]> {
    const channel = this.#channel;
    try {
      return (await channel?.call("log", undefined)) ?? [];
    } catch (error) {
      if (error instanceof Vanished && channel === this.#channel) this.reopen();
      throw error;
    }
  }

  /** Another worker does this, so that play can go on and stopping it disturbs nothing. */
  odds(stopping: AbortSignal): Promise<string> {
    const { viewer = null, secret = false } = this.panel.peek() ?? {};
    const { save = "", seat = {} } = this.#kept ?? {};
    const holder = secret ? { side: viewer ?? undefined, seesAll: viewer === null } : seat;
    return run("oddsFromHere", { save, seat: holder }, { signal: stopping });
  }
}

/** What each part of the game's screen is given. */
export interface Seen {
  panel: Panel;
  sitting: Sitting;
}
