// What hides a side's secrets until that side has the phone.
import { Lock } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export function Cover(props: { taker: string; onShow: () => void }): VNode {
  return (
    <section class="cover">
      <Lock />
      <h2 tabIndex={-1}>Pass the phone to {props.taker}</h2>
      <p>What comes next is for {props.taker} alone.</p>
      <button class="primary" onClick={props.onShow}>
        Only {props.taker} can see: show it
      </button>
    </section>
  );
}

/** Whether the page has been out of sight, after which anyone may be holding the phone. */
export function useHasBeenAway(): [boolean, () => void] {
  const [hasBeenAway, set] = useState(false);
  useLayoutEffect(() => {
    const leave = (): void => set(true);
    document.addEventListener("visibilitychange", leave);
    addEventListener("pagehide", leave);
    return () => {
      document.removeEventListener("visibilitychange", leave);
      removeEventListener("pagehide", leave);
    };
  }, []);
  return [hasBeenAway, () => set(false)];
}
