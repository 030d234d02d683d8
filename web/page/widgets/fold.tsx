import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

/** Its children are drawn only while it is open. */
export function Fold(props: {
  summary: ComponentChildren;
  startsOpen?: boolean;
  class?: string;
  children: ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(props.startsOpen ?? false);
  return (
    <details
      class={props.class}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>{props.summary}</summary>
      {isOpen && props.children}
    </details>
  );
}

/** A table that can be wider than a phone. */
export function Scrolling(props: { label: string; children: ComponentChildren }): VNode {
  return (
    <div class="scrolling" role="group" aria-label={props.label} tabIndex={0}>
      {props.children}
    </div>
  );
}
