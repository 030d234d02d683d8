// The odds of the open scenario, which follow it as it changes, and what they were before.
import { batch, effect, signal } from "@preact/signals";

import type { Desk } from "../keeping/desk.js";
import { Job } from "../work/job.js";
import { changesFrom, type Figures } from "./figures.js";
import { reckon } from "./reckoning.js";
import type { Outline } from "./tasks.js";

/** Keys that are pressed within this time of each other make one change. */
const PAUSE_MS = 2500;

export class LiveOdds {
  readonly job = new Job<void>();
  /** These two outlast an error, so that the page does not jump about while a line is half typed. */
  readonly outline = signal<Outline | undefined>(undefined);
  readonly figures = signal<Figures | undefined>(undefined);
  /** Whether the figures are those of an earlier text. */
  readonly isStale = signal(false);
  readonly before = signal<Figures | undefined>(undefined);
  /** Whether `before` stays as it is through later changes. */
  readonly isPinned = signal(false);
  #beforeThisChange: Figures | undefined;
  #lastEdit = -Infinity;
  #lastControls: unknown;

  constructor(private readonly desk: Desk) {}

  /** Gives the way to stop following. */
  follow(): () => void {
    const dispose = effect(() => {
      const source = this.desk.source.value;
      this.#noteChange();
      this.job.start((watching) =>
        reckon(source, {
          ...watching,
          onOutline: (outline) => {
            this.#take(outline);
          },
          onFigures: (figures) => {
            this.#show(figures);
          },
        }),
      );
    });
    return () => {
      dispose();
      this.job.stop();
    };
  }

  #noteChange(): void {
    const { controls } = this.desk.scenario.peek();
    const isTyping = controls === this.#lastControls;
    const goesOn =
      isTyping && (performance.now() - this.#lastEdit < PAUSE_MS || this.isStale.peek());
    if (!goesOn) this.#beforeThisChange = this.figures.peek();
    this.#lastEdit = isTyping ? performance.now() : -Infinity;
    this.#lastControls = controls;
    this.isStale.value = true;
  }

  #take(outline: Outline): void {
    batch(() => {
      this.outline.value = outline;
      this.job.failure.value = undefined;
      if (!outline.description.playable || outline.description.measures.length === 0)
        this.figures.value = undefined;
    });
  }

  #show(figures: Figures): void {
    batch(() => {
      this.figures.value = figures;
      this.isStale.value = false;
      // A change that leaves the odds alone, such as a comment, keeps the last comparison.
      if (!this.isPinned.peek() && changesFrom(this.#beforeThisChange, figures).size > 0)
        this.before.value = this.#beforeThisChange;
    });
  }
}
