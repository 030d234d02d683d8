// The browser's storage, and where things go that it refuses.
import { computed, signal } from "@preact/signals";

const OVERFLOW = "muster/unstored";
/** Browsers ignore a page that rewrites its history much more often. */
const HISTORY_PAUSE_MS = 400;

/** A browser that is set to keep nothing throws at the mere mention of its storage. */
export function inStorage<Result>(
  use: (storage: Storage) => Result,
  which: "localStorage" | "sessionStorage" = "localStorage",
): Result | undefined {
  try {
    return use(window[which]);
  } catch {
    return undefined;
  }
}

/** Whether it was done. Null removes the key. */
export function write(key: string, text: string | null, which?: "sessionStorage"): boolean {
  const change = (storage: Storage): boolean => {
    if (text === null) storage.removeItem(key);
    else storage.setItem(key, text);
    return true;
  };
  return inStorage(change, which) ?? false;
}

function heldOver(): Record<string, string> {
  const held =
    inStorage((storage) => storage.getItem(OVERFLOW), "sessionStorage") ??
    (history.state as string | null);
  return JSON.parse(typeof held === "string" ? held : "{}") as Record<string, string>;
}

/** What local storage has refused, by key. */
export const unstored = signal(heldOver());
export const hasUnstored = computed(() => Object.keys(unstored.value).length > 0);

let forHistory = history.state as string | null;
let pause: number | undefined;

function writeHistory(): void {
  if (pause !== undefined || history.state === forHistory) return;
  pause = setTimeout(() => {
    pause = undefined;
    writeHistory();
  }, HISTORY_PAUSE_MS);
  history.replaceState(forHistory, "");
}

/** The tab's own storage outlasts a reload, and has its own room. Failing that, so does its history. */
function holdOver(): void {
  const text = hasUnstored.peek() ? JSON.stringify(unstored.peek()) : null;
  const isHeld = write(OVERFLOW, text, "sessionStorage");
  if (!isHeld) write(OVERFLOW, null, "sessionStorage");
  forHistory = isHeld ? null : text;
  writeHistory();
}

addEventListener("hashchange", writeHistory);
addEventListener("beforeunload", (event) => {
  if (!hasUnstored.value) return;
  if (history.state !== forHistory) history.replaceState(forHistory, "");
  event.preventDefault();
});

export function store(key: string, text: string | null): void {
  const isStored = write(key, text) || text === null;
  if (isStored && !(key in unstored.peek())) return;
  const rest = Object.entries(unstored.peek()).filter(([other]) => other !== key);
  unstored.value = Object.fromEntries(isStored ? rest : [...rest, [key, text]]);
  holdOver();
}
