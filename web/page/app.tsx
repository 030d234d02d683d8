// The frame of the page, and which view is in it.
import { BookOpen, Dices, LibraryBig, PenLine } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";

import { Banners } from "./banners.js";
import { desk, type Desk } from "./keeping/desk.js";
import { scenarioTitle } from "./keeping/scenario.js";
import { hasForked } from "./keeping/shelf.js";
import { hasUnstored } from "./keeping/storage.js";
import { Library } from "./library/library.js";
import { Licences } from "./library/licences.js";
import { Manual } from "./library/manual.js";
import { namesScenario, obstacle } from "./navigation.js";
import { GameScreen } from "./play/game-screen.js";
import { Lobby } from "./play/lobby.js";
import { route } from "./route.js";
import { Share } from "./share.js";
import { ThemeButton } from "./theme.js";
import { announce, Notices } from "./widgets/notices.js";
import { asFailure } from "./work/messages.js";
import { Write } from "./write.js";

const keys = new WeakMap<Desk, number>();
let desks = 0;

/** A look at the manual leads back to the game, unless another scenario has been opened since. */
let lastGame: { route: string; desk: Desk } | undefined;

function keyOf(open: Desk): number {
  if (!keys.has(open)) keys.set(open, (desks += 1));
  return keys.get(open) ?? 0;
}

function Trouble({ title, words }: { title: string; words: string }): VNode {
  return (
    <div class="sheet">
      <h1>{title}</h1>
      <p class="failure" role="alert">
        {words}
      </p>
      <p>
        Your own work is untouched, and is in the <a href="#library">library</a>.
      </p>
    </div>
  );
}

function View({ open }: { open: Desk }): VNode | null {
  const [error, forget] = useErrorBoundary() as [unknown, () => void];
  useEffect(forget, [route.value]);
  if (error) return <Trouble title="This cannot be shown" words={asFailure(error).message} />;
  if (obstacle.value) return <Trouble title="This cannot be opened" words={obstacle.value} />;
  if (namesScenario(route.value))
    return open.route.value === route.value ? <Write key={keyOf(open)} desk={open} /> : null;
  const [view, name, anchor] = route.value.split("/");
  if (view === "play") return name ? <GameScreen key={name} id={name} /> : <Lobby desk={open} />;
  if (view === "manual") return <Manual name={name} anchor={anchor} />;
  return view === "licences" ? <Licences /> : <Library />;
}

export function App(): VNode | null {
  const open = desk.value;
  const title = open && scenarioTitle(open.scenario.value);
  const current = namesScenario(route.value) ? "write" : route.value.replace(/\/.*/, "");
  useEffect(() => {
    document.title = current === "write" ? `${title ?? ""} – Muster` : "Muster";
  }, [title, current]);
  useEffect(() => {
    if (hasForked.value)
      announce(
        "Another tab changed the same thing at the same time. Both versions have been kept.",
      );
    hasForked.value = false;
  }, [hasForked.value]);
  if (!open) return null;
  if (current === "play")
    lastGame = route.value === "play" ? undefined : { route: route.value, desk: open };
  const places = [
    ["write", open.route.value, "Write", PenLine],
    [
      "play",
      current !== "play" && lastGame?.desk === open ? lastGame.route : "play",
      "Play",
      Dices,
    ],
    ["library", "library", "Library", LibraryBig],
    ["manual", "manual", "Manual", BookOpen],
  ] as const;
  return (
    <>
      <header class="masthead">
        <p class="wordmark">Muster</p>
        <nav aria-label="Main">
          {places.map(([name, fragment, words, Icon]) => (
            <a
              key={name}
              href={`#${fragment}`}
              aria-current={name === current ? "page" : undefined}
            >
              <Icon /> {words}
            </a>
          ))}
        </nav>
        {current === "write" && (
          <p class="subject">
            {title}
            {open.isKept && !hasUnstored.value && <small>kept in this browser</small>}
          </p>
        )}
        <div class="ends">
          {current === "write" && !obstacle.value && <Share scenario={open.scenario.value} />}
          <ThemeButton />
        </div>
      </header>
      <Banners open={open} />
      <main key={current}>
        <View open={open} />
      </main>
      <Notices />
    </>
  );
}
