import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** The start of a list that could be too long to draw, and a button for more of it. */
export function useSome<Item>(items: readonly Item[], step: number): [Item[], VNode | null] {
  const [most, setMost] = useState(step);
  const rest = items.length - most;
  const more = (
    <button class="more" onClick={() => setMost(most + 4 * step)}>
      Show more ({rest.toLocaleString("en")} left)
    </button>
  );
  return [items.slice(0, most), rest > 0 ? more : null];
}
