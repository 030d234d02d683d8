import { signal } from "@preact/signals";

/** The address's fragment, which says what is shown. */
export const route = signal(location.hash.slice(1));

addEventListener("hashchange", () => {
  route.value = location.hash.slice(1);
});

export function go(fragment: string): void {
  location.hash = fragment;
}

/** For another name of what is shown already, so that going back does not come to it. */
export function replaceRoute(fragment: string): void {
  history.replaceState(history.state, "", `#${fragment}`);
  route.value = fragment;
}
