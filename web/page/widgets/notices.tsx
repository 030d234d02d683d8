// Messages that belong to no one part of the page.
import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { VNode } from "preact";

const notices = signal<{ text: string; sort: "note" | "error" }[]>([]);

// Each is about what was on the screen.
addEventListener("hashchange", () => (notices.value = []));

export function announce(text: string, sort: "note" | "error" = "note"): void {
  notices.value = [...notices.value.filter((each) => each.text !== text).slice(-2), { text, sort }];
}

export function Notices(): VNode {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map((notice) => (
        <div class={`notice ${notice.sort}`} key={notice.text}>
          <p>{notice.text}</p>
          <button
            class="icon"
            aria-label="Dismiss"
            onClick={() => (notices.value = notices.value.filter((each) => each !== notice))}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
