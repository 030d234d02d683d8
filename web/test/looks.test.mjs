// Every view, in both sizes and both themes. With MUSTER_PICTURES as a folder, each is saved there.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import axe from "axe-core";

import { button, chooseTab, desktop, editorText, phone, retype } from "./support/browser.mjs";
import { goTo, press, rowOf, sees, startGame, visit } from "./support/visit.mjs";

async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const theme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme: theme });
    await page.locator(`html[data-theme=${theme}]`).waitFor();
    const only = theme === "dark" ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
    const { violations } = await page.evaluate(
      (options) => window.axe.run({ ...options, resultTypes: ["violations"] }),
      only,
    );
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${name}, ${theme}: ${id} at ${nodes[0].html}`),
      [],
    );
    if (process.env.MUSTER_PICTURES)
      await page.screenshot({ path: join(process.env.MUSTER_PICTURES, `${name} ${theme}.png`) });
  }
  const spilling = await page.evaluate(() =>
    [...document.querySelectorAll("html, main, .masthead, .tab-panel, .tabs, dialog")]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => box.className || box.tagName),
  );
  assert.deepEqual(spilling, [], name);
}

for (const [size, device] of Object.entries({ desktop, phone })) {
  test(`the author's views on a ${size}`, async (context) => {
    const page = await visit(context, "", device);
    const look = (name) => inspect(page, `${size} ${name}`);
    await page.getByLabel("Mud").check();
    await sees(page, "The old odds are dashed");
    await look("odds");
    await chooseTab(page, "Ask");
    await button(page, "blue_units_present").click();
    await page.getByText("As a table").click();
    await look("ask");
    await chooseTab(page, "Tune");
    await page.getByLabel("Question").fill("blue_units_present");
    await page.getByLabel("Target").fill("2.8");
    await page.getByLabel("Vary", { exact: true }).fill("mud");
    await page.getByLabel("Over the values").fill("yes,no");
    await button(page, "Tune").click();
    await button(page, "Keep the nearest as a mod").scrollIntoViewIfNeeded();
    await look("tune");
    for (const [tab, ready] of [
      ["Tests", "1 passed"],
      ["One game", "reaches the ford"],
      ["Save", "Schedules"],
    ]) {
      await chooseTab(page, tab);
      await sees(page, ready);
      await look(tab.toLowerCase());
    }
    await chooseTab(page, device === phone ? "Rules" : "Odds");
    await retype(page, "unit.speed", "unit.sped");
    await page.locator(".cm-lintRange-error").waitFor();
    await look("mistake");
    await button(page, "Share").click();
    await page.getByLabel("Link").waitFor();
    await look("share");
    await page.keyboard.press("Escape");
    await goTo(page, "Library");
    await look("library");

    await page.getByRole("link", { name: "Arnhem: the reserves" }).click();
    await page.getByText("What if…").click();
    await page.locator(".measure").first().waitFor();
    await look("controls");
    await chooseTab(page, "Best");
    await page.getByLabel("Chance or mean of").fill("last_arrival of Axis");
    await button(page, "Find the best").click();
    await page.locator(".decision").last().scrollIntoViewIfNeeded();
    await look("best");
    await goTo(page, "Library");
    await page.getByRole("link", { name: "Gettysburg" }).click();
    await page.locator(".measure").waitFor();
    await look("gettysburg");
    await goTo(page, "Manual");
    await page.getByRole("link", { name: "your first scenario", exact: true }).click();
    await sees(page, "Try it in the editor");
    await look("manual");
  });

  test(`the players' views on a ${size}`, async (context) => {
    const page = await visit(context, "library/examples/carrhae", device);
    const look = (name) => inspect(page, `${size} ${name}`);
    await startGame(page);
    await look("set-up");
    await press(page, "What Rome knows");
    await look("passing");
    await press(page, /show it/);
    await chooseTab(page, "Position");
    await look("position");
    await goTo(page, "Library");
    await page.getByRole("link", { name: "Seven Pines" }).click();
    await startGame(page, { ownDice: true });
    await press(page, "Begin");
    await button(page, "Fired on").click();
    await look("event");
    await page.keyboard.press("Escape");
    await press(page, "Play on");
    await look("dice");
    while (await button(page, "Let Muster roll").isVisible()) await press(page, "Let Muster roll");
    await press(page, "Play on");
    await look("news");
    for (const [tab, ready] of [
      ["Odds", "Exact"],
      ["Log", "Huger"],
    ]) {
      await chooseTab(page, tab);
      await sees(page, ready);
      await look(`game's ${tab.toLowerCase()}`);
    }
    await button(page, "More for this game").click();
    await look("more");
    await page.keyboard.press("Escape");
    await goTo(page, "Play");
    await look("lobby");
  });
}

test("it can be used by keyboard alone", async (context) => {
  const page = await visit(context);
  const { keyboard } = page;
  const tabTo = async (target, key = "Tab") => {
    await target.waitFor();
    for (
      let presses = 0;
      !(await target.evaluate((element) => element === document.activeElement));
      presses += 1
    ) {
      assert.ok(presses < 40, `${target} cannot be reached`);
      await keyboard.press(key);
    }
  };
  await tabTo(page.getByRole("textbox", { name: "The text of the_ford.rules" }));
  await keyboard.type("# keys ");
  assert.match(await editorText(page), /^# keys/);
  await tabTo(page.getByRole("slider"));
  await keyboard.press("Home");
  await sees(rowOf(page, "9th Lancers"), "50.0%");
  await tabTo(page.getByRole("tab", { name: "Odds" }), "Shift+Tab");
  await keyboard.press("ArrowRight");
  await tabTo(page.getByLabel("Question", { exact: true }));
  await keyboard.type("arrival of Hussars is 1\n");
  await sees(page, "33.3%");

  await tabTo(page.getByRole("link", { name: "Play", exact: true }), "Shift+Tab");
  await keyboard.press("Enter");
  await tabTo(button(page, "Start the game"));
  await keyboard.press("Enter");
  await tabTo(button(page, "Begin"));
  for (let presses = 0; !(await page.getByText("The game is over").isVisible()); presses += 1) {
    assert.ok(presses < 200);
    await keyboard.press("Enter");
    await page.locator(".sitting[aria-busy=true]").waitFor({ state: "detached" });
  }
});
