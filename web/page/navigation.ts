// Opens the scenario that the address names.
import { batch, effect, signal, untracked } from "@preact/signals";

import { Desk, desk, scenarios } from "./keeping/desk.js";
import { LINK_MARK, readLink } from "./keeping/link.js";
import { scenarioOf, type Scenario } from "./keeping/scenario.js";
import { inStorage, write } from "./keeping/storage.js";
import { shippedScenario, STARTER } from "./library/catalogue.js";
import { replaceRoute, route } from "./route.js";
import { asFailure } from "./work/messages.js";

const LAST_OPENED = "muster/opened";

/** Why the scenario that the address names cannot be shown. */
export const obstacle = signal<string | undefined>(undefined);

export function namesScenario(fragment: string): boolean {
  return (
    /^(write|library)\/./.test(fragment) || fragment.replace(/%3D/i, "=").startsWith(LINK_MARK)
  );
}

function atHand(fragment: string): Scenario | undefined {
  if (fragment.startsWith("write/"))
    return scenarios.items.peek().get(fragment.slice("write/".length))?.value;
  return shippedScenario(fragment.slice("library/".length));
}

async function open(fragment: string): Promise<void> {
  try {
    const scenario = fragment.startsWith("share") ? await readLink(fragment) : atHand(fragment);
    if (!scenario)
      throw new Error(
        "This scenario is not kept in this browser. To send one to someone, use Share: the address alone does not carry it.",
      );
    if (isWanted(fragment)) desk.value = new Desk(scenario, fragment);
  } catch (error) {
    if (route.peek() === fragment) obstacle.value = asFailure(error).message;
  }
}

/** A link that is still being read is wanted, unless another scenario has been named since. */
function isWanted(fragment: string): boolean {
  return route.peek() === fragment || !namesScenario(route.peek());
}

/** A tab remembers its scenario while it shows a game or the manual, even through a reload. */
function openUsual(): void {
  const [latest] = scenarios.list();
  const last = inStorage((storage) => storage.getItem(LAST_OPENED), "sessionStorage");
  const fragment =
    [last, latest && `write/${latest[0]}`].find((each) => each && atHand(each)) ??
    `library/${STARTER}`;
  desk.value = new Desk(atHand(fragment) ?? scenarioOf([]), fragment);
  if (last?.startsWith("share") && !namesScenario(route.peek())) void open(last);
}

export function followAddress(): void {
  openUsual();
  effect(() => {
    const fragment = route.value;
    untracked(() => {
      batch(() => {
        obstacle.value = undefined;
        const current = desk.value?.route.value;
        if (namesScenario(fragment) && fragment !== current) void open(fragment);
        else if (!/^(write\/|library|share|play|manual|licences)/.test(fragment) && current)
          replaceRoute(current);
      });
    });
  });
  effect(() => {
    write(LAST_OPENED, desk.value?.route.value ?? null, "sessionStorage");
  });
}
