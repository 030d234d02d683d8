import { effect, signal } from "@preact/signals";
import { Moon, Sun } from "lucide-preact";
import type { VNode } from "preact";

import { inStorage, write } from "./keeping/storage.js";

const KEY = "muster/theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function chosenOrSystem(): string {
  return inStorage((storage) => storage.getItem(KEY)) ?? (system.matches ? "dark" : "light");
}

const theme = signal(chosenOrSystem());
system.addEventListener("change", () => (theme.value = chosenOrSystem()));
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

/** Coming back to the device's own theme goes back to following it. */
function toggle(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  write(KEY, (theme.value === "dark") === system.matches ? null : theme.value);
}

export function ThemeButton(): VNode {
  const label = theme.value === "dark" ? "Use light colours" : "Use dark colours";
  return (
    <button class="icon" aria-label={label} title={label} onClick={toggle}>
      {theme.value === "dark" ? <Sun /> : <Moon />}
    </button>
  );
}
