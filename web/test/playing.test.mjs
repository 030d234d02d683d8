// The umpire, on a phone.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { button, chooseTab, fragmentFor, phone } from "./support/browser.mjs";
import { folderFor, muster } from "./support/native.mjs";
import {
  chooseFiles,
  goTo,
  press,
  rowOf,
  saved,
  sees,
  startGame,
  visit,
} from "./support/visit.mjs";

const spying = `ruleset "Spies"
sides Red, Blue
play 3 turns
fact bridge_held = yes
each side has plan: one of (linger, pounce) = linger, known only to this side
rule planning in setup {
  for player in Side { player.plan = player secretly chooses plan from one of (linger, pounce) }
}
policy plan: first
rule whispering {
  if turn is 2 and not bridge_held { tell Red "The password is swordfish" }
}
measure red_pounces = Red.plan is pounce`;

async function fileOfGame(page) {
  await button(page, "More for this game").click();
  const file = await saved(page, "Save as a file");
  await page.keyboard.press("Escape");
  return file;
}

/** Everything in the page, whether or not it is in sight. */
const markup = (page) => page.locator("#app").innerHTML();

async function takeThePhone(page, side) {
  await sees(page, `Pass the phone to ${side}`);
  await press(page, /show it/);
}

test("a game is the very file of muster play, in both directions", async (context) => {
  const cwd = folderFor(context);
  const page = await visit(context, "library/rulesets/cwb/seven_pines", phone);
  await startGame(page, { seed: "5" });
  await sees(page, "The Union does not roll");
  await press(page, "Begin");
  await sees(page, "6:00 AM, 31 May");
  await button(page, "Fired on").click();
  await page.getByLabel("Side").selectOption("Union");
  await page.getByLabel("Range").fill("near");
  await press(page, "Report it");
  await sees(page.getByRole("dialog"), "'near'");
  await page.getByLabel("Range").fill("2");
  await press(page, "Report it");
  await press(page, "Play on");

  const file = await fileOfGame(page);
  writeFileSync(join(cwd, file.name), file.bytes);
  const logOf = (name) => muster(["play", name], { cwd, input: "log\n" }).replace(/^[^]*?> /, "");
  muster(["play", "cwb/seven_pines", "--seed", "5", "--save", "own.json"], {
    cwd,
    input: "\nfired on: side=Union, range=2\n\n",
  });
  assert.match(logOf("own.json"), /fired on/);
  assert.equal(logOf(file.name), logOf("own.json"));

  muster(["play", file.name], { cwd, input: "to turn 9\n" });
  await goTo(page, "Play");
  await chooseFiles(page, "Open a saved game", { "damaged.json": file.bytes.subarray(0, 900) });
  await page.getByRole("alert").waitFor();
  await chooseFiles(page, "Open a saved game", { [file.name]: readFileSync(join(cwd, file.name)) });
  await sees(page, "Turn 9 of 69");
  await chooseTab(page, "Odds");
  const { measures } = JSON.parse(
    muster(["odds", "--from", file.name, "--format", "json"], { cwd }),
  );
  const never = measures.find(({ subject }) => subject === "Magruder Division").outcomes.at(-1);
  await sees(rowOf(page, "Magruder Division"), `${(100 * never.probability).toFixed(1)}%`);
});

test("own dice, undo, rulings and the end, with every step kept", async (context) => {
  const page = await visit(context, "", phone);
  await startGame(page, { ownDice: true });
  await press(page, "Begin");
  await sees(page, "Roll d6 for 9th Lancers");
  await press(page, "4");
  await sees(page, "9th Lancers reaches the ford");

  await page.reload();
  await sees(page, "Roll d6 for Foot Guards");
  await sees(page, "9th Lancers reaches the ford");
  await press(page, "Undo");
  await sees(page, "Roll d6 for 9th Lancers");
  await press(page, "Redo");
  await press(page, "Let Muster roll");
  await press(page, "Let Muster roll");

  await chooseTab(page, "Position");
  await page.getByRole("listitem").filter({ hasText: "Heavy battery" }).getByRole("button").click();
  await page.getByRole("dialog").getByLabel("Arrived").selectOption("yes");
  await press(page, "Overrule");
  await chooseTab(page, "Log");
  await sees(page, "Heavy battery: arrived is now yes, by the umpire's ruling");

  await button(page, "More for this game").click();
  await press(page, "Play to the end");
  while (await button(page, "Let Muster roll").isVisible()) await press(page, "Let Muster roll");
  await sees(page, "The game is over");
  await sees(page, /Arrival of 9th Lancers\s*turn 1/);
});

test("a question is in sight as soon as it is asked, from any tab", async (context) => {
  const page = await visit(context, "", phone);
  await startGame(page, { ownDice: true });
  await chooseTab(page, "Log");
  await button(page, "More for this game").click();
  // Whatever the page puts off until after painting never happens, as if the phone were very slow.
  await page.evaluate(() => (window.setTimeout = () => 0));
  await press(page, "Play to the end");
  assert.ok(await button(page, "Let Muster roll").isVisible());
});

test("a handful of dice is taken a throw at a time, and a double tap counts once", async (context) => {
  const text =
    "play 1 turn\ntrack n: number = 0\nrule volley { repeat 3 times { n += 2d6 } }\nmeasure total = n";
  const page = await visit(context, fragmentFor(text), phone);
  await startGame(page, { ownDice: true });
  await press(page, "Begin");
  for (const key of "13") await button(page, key).click();
  await press(page, "We rolled that");
  await page.getByRole("alert").waitFor();
  for (const key of ["3", "+", "9", "Rub out", "4"]) await button(page, key).click();
  await press(page, "We rolled that");
  await sees(page, "So far: 3+4.");

  // The page's timers are held, so the second tap comes in time however slow the machine is.
  await page.locator(".settling").waitFor({ state: "detached" });
  await page.evaluate(() => (window.setTimeout = () => 0));
  const { x, y } = await button(page, "Let Muster roll").boundingBox();
  await page.touchscreen.tap(x + 20, y + 20);
  await sees(page, "So far: 3+4, Muster’s.");
  const hit = await page.evaluate(
    ([left, top]) => document.elementFromPoint(left, top).closest("button"),
    [x + 20, y + 20],
  );
  assert.equal(hit, null);
});

test("a secret does not outlast a reload, the back button or a locked phone", async (context) => {
  const page = await visit(context, fragmentFor(spying), phone);
  await startGame(page);
  await press(page, "Begin");
  await takeThePhone(page, "Red");
  await press(page, "pounce");
  if (await button(page, "Hide this").isVisible()) await press(page, "Hide this");
  await takeThePhone(page, "Blue");
  await press(page, /^linger/);
  if (await button(page, "Hide this").isVisible()) await press(page, "Hide this");

  const isHidden = async () => {
    await page.locator(".game").waitFor();
    assert.doesNotMatch(
      (await markup(page)) + page.url() + (await page.title()),
      /pounce\b|swordfish/,
    );
  };
  const showRed = async () => {
    await press(page, /What Red knows|News for Red/);
    await isHidden();
    await takeThePhone(page, "Red");
    await chooseTab(page, "Position");
    await sees(page, "pounce");
  };
  for (const [tab, ready] of [
    ["Position", "bridge held"],
    ["Odds", /secrets/],
    ["Log", "The game so far"],
    ["Now", "For one side"],
  ]) {
    await chooseTab(page, tab);
    await sees(page, ready);
    await isHidden();
  }

  await showRed();
  await page.reload();
  await isHidden();

  await showRed();
  await page.goBack();
  await sees(page, "At the table");
  await page.goForward();
  await isHidden();

  await showRed();
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await sees(page, "Pass the phone to Red");
  await isHidden();
  await button(page, /show it/).click();
  await sees(page, "pounce");
  await press(page, "Hide this");
  await isHidden();

  await button(page, /Bridge held/).click();
  await page.getByRole("dialog").getByLabel("Bridge held").selectOption("no");
  await press(page, "Report it");
  while (!(await button(page, "News for Red").isVisible())) await press(page, "Play on");
  await page.reload();
  await isHidden();
  await press(page, "News for Red");
  await takeThePhone(page, "Red");
  await sees(page, "The password is swordfish");
});

test("secret orders are written one by one, and held to the rules", async (context) => {
  const page = await visit(context, "library/examples/carrhae", phone);
  await startGame(page);
  await press(page, "Orders of Rome");
  await takeThePhone(page, "Rome");
  await sees(page, "The Osrhoene march: card");
  await page.getByLabel("Order", { exact: true }).selectOption("left");
  await press(page, /^Keep the other/);
  await press(page, "Hide this");
  assert.ok(await button(page, "Undo").isDisabled());

  await press(page, "What Rome knows");
  await takeThePhone(page, "Rome");
  await sees(page, /The Osrhoene march\s*card: left/);
  await press(page, "Hide this");
  await sees(page, "Secret orders can be written now");
  const cwd = folderFor(context);
  writeFileSync(join(cwd, "a.json"), (await fileOfGame(page)).bytes);
  assert.match(
    muster(["play", "a.json", "--umpire"], { cwd, input: "show\n" }),
    /The Osrhoene march: .*card left/,
  );
});

test("one side can play against the policies, and an umpire sees everything", async (context) => {
  const page = await visit(context, fragmentFor(spying), phone);
  await startGame(page, { seat: "Blue alone, against Muster" });
  await press(page, "Begin");
  await press(page, "pounce");
  await chooseTab(page, "Position");
  await sees(page, "pounce");
  assert.doesNotMatch(await markup(page), /linger/);
  await button(page, "More for this game").click();
  await page.getByLabel("The phone is for").selectOption({ label: "an umpire, who sees all" });
  await button(page, "Change").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await chooseTab(page, "Position");
  await sees(page, "linger");
});

test("a game goes on in a second tab, and after its worker has died", async (context) => {
  const first = await visit(context, "", phone);
  await startGame(first);
  await press(first, "Begin");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await button(second, "More for this game").click();
  await second.getByLabel("Play on to").fill("4");
  await press(second, "Go");
  await sees(first.locator(".clock"), "Turn 4");

  await Promise.all(
    first
      .workers()
      .map((worker) =>
        worker.evaluate(() => setTimeout(() => self.close())).catch(() => undefined),
      ),
  );
  await press(first, "Undo");
  await sees(first.locator(".clock"), "Turn 1");
});
