// Links, and what the browser keeps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";

import {
  button,
  chooseTab,
  editorText,
  fragmentFor,
  pageUrl,
  retype,
  select,
} from "./support/browser.mjs";
import { drop, goTo, press, rowOf, saved, sees, startGame, visit } from "./support/visit.mjs";

const pinned = (name) =>
  readFileSync(new URL(`../../tests/promises/${name}`, import.meta.url), "utf8");

async function mark(page, words) {
  await retype(page, "\nsides ", `\n# ${words}\nsides `);
  await page.waitForURL(/#write/);
}

const follow = (page, fragment) => page.evaluate((hash) => (location.hash = hash), fragment);
const stored = (page) => page.evaluate(() => ({ ...localStorage }));

test("a link carries the scenario and its controls, and leaves the reader's work alone", async (context) => {
  const author = await visit(context);
  await mark(author, "the author's");
  await author.getByLabel("Mud").check();
  await button(author, "Share").click();
  const link = await author.getByLabel("Link").inputValue();
  const carried = JSON.parse(inflateSync(Buffer.from(link.split("#share=1.")[1], "base64url")));
  assert.deepEqual(
    [carried.files[0].text, carried.controls.settings],
    [await editorText(author), { mud: "yes" }],
  );

  const reader = await visit(context);
  await mark(reader, "the reader's");
  const before = await stored(reader);
  await reader.goto(link);
  await sees(reader, "# the author's");
  await button(reader, "Take back mud = yes").waitFor();
  assert.deepEqual(await stored(reader), before);
  await mark(reader, "and more");
  const after = await stored(reader);
  assert.equal(Object.keys(after).length, 2);
  assert.deepEqual({ ...after, ...before }, after);
  await reader.goBack();
  await sees(reader, "# the reader's");
});

test("a link of version 1 opens, even as mail has folded it", async (context) => {
  const link = pinned("link.txt").trim();
  const page = await visit(context, `${link.replace(/.{70}/g, "$&%0D%0A")}).`);
  await sees(rowOf(page, "Chevau-légers"), "55.6%");
  await chooseTab(page, "Ask");
  await sees(page, "33.3%");

  await goTo(page, "Library");
  await button(page, "Open a link").click();
  await page
    .getByLabel("Link", { exact: true })
    .fill(`Look: <https://example.org/muster/#${link}>`);
  await button(page, "Open it").click();
  await rowOf(page, "Chevau-légers").waitFor();
});

test("what a browser has kept in format 1 opens", async (context) => {
  const page = await visit(context, "library");
  await page.evaluate(
    (items) => Object.assign(localStorage, items),
    JSON.parse(pinned("browser_storage.json")),
  );
  await page.reload();
  await page.getByRole("link", { name: /The crossing.*3 files/ }).click();
  await sees(rowOf(page, "Chevau-légers"), "55.6%");
  await goTo(page, "Play");
  await page.getByRole("link", { name: /The crossing.*Turn 2/ }).click();
  await sees(page, "Chevau-légers crosses");
});

test("a link that is damaged, too large or too new says so", async (context) => {
  const page = await visit(context);
  await mark(page, "mine");
  const before = await stored(page);
  const good = fragmentFor(
    "play 2 turns\n# Some words, so that there is enough of this to damage.",
  );
  const packed = (text) => `share=1.${deflateSync(text).toString("base64url")}`;
  const named = (...names) =>
    fragmentFor({ files: names.map((name) => ({ name, text: "" })), main: names[0] });
  const empty = { files: [{ name: "a.rules", text: "" }], main: "a.rules" };
  const links = [
    [good.slice(0, -9), /damaged/],
    [good.slice(0, 40) + (good[40] === "A" ? "B" : "A") + good.slice(41), /damaged/],
    ["share=", /damaged/],
    [packed("[]"), /damaged/],
    [packed('{"files": [], "main": "a.rules"}'), /damaged/],
    [named("../share/muster/rulesets/a.rules"), /damaged/],
    [named("a.rules", "a.rules/b.rules"), /damaged/],
    [packed(Buffer.alloc(300 * 2 ** 20, " ")), /too large/],
    [`share=1.${"A".repeat(1_100_000)}`, /too large/],
    [good.replace("=1.", "=2."), /later Muster/],
    [fragmentFor({ ...empty, controls: { weather: [] } }), /later Muster/],
    [fragmentFor({ ...empty, controls: { facts: Array(12_000).fill("") } }), /damaged/],
    ["write/somebody-elses", /not kept in this browser/],
  ];
  for (const [fragment, message] of links) {
    await follow(page, fragment);
    await sees(page.getByRole("alert"), message);
    await goTo(page, "Write");
    await sees(page, "# mine");
  }
  assert.deepEqual(await stored(page), before);

  await follow(page, "share=");
  await sees(page.getByRole("alert"), /damaged/);
  await drop(page, { "the_ford.rules": "play 2 turns  # theirs" });
  await sees(page, "# theirs");
  assert.deepEqual({ ...(await stored(page)), ...before }, await stored(page));
});

test("a stranger's text stays text, and the page cannot connect", async (context) => {
  const evil = "<img src=x onerror=alert(1)><b id=planted>[a](javascript:alert(1))</b>";
  const text = `ruleset "${evil}"
sides Red
play 2 turns
briefing b: "${evil}"
assumed a: "${evil}"
kind U { came = no }
roster U
  | name |
  | ${evil} |
table skies, rolling d6
  | roll | result |
  | 1-6  | ${evil} |
rule r {
  for u in U {
    u.came = yes
    tell everyone "{u} {roll on skies}"
  }
}
measure arrival of U = first turn when came
test "${evil}" { after turn 1 expect no }`;
  const page = await visit(
    context,
    fragmentFor({
      files: [
        { name: "a.rules", text },
        { name: "<b id=planted>.csv", text: evil },
      ],
      main: "a.rules",
    }),
  );
  const isClean = async () => {
    await sees(page.getByRole("main"), "<b id=planted>");
    for (const frame of page.frames())
      assert.equal(
        await frame.locator("#planted, img:not(.cm-widgetBuffer), a[href^=javascript]").count(),
        0,
      );
  };
  await page.locator(".measure").waitFor();
  await select(page, "1-6");
  await page.keyboard.press("F1");
  await page.locator(".cm-tooltip").waitFor();
  await isClean();
  for (const [tab, ready] of [
    ["Tests", "1 failed"],
    ["One game", "Turn 1"],
  ]) {
    await chooseTab(page, tab);
    await sees(page, ready);
    await isClean();
  }
  await chooseTab(page, "Save");
  for (const name of ["the rules", "the report", "schedules"]) {
    await page.evaluate(() => document.querySelector("iframe")?.remove());
    await button(page, `Print ${name}`).click();
    await page
      .frameLocator("iframe")
      .getByText("<b id=planted>")
      .first()
      .waitFor({ state: "attached" });
    await isClean();
  }
  await startGame(page);
  await press(page, "Begin");
  await isClean();

  const policy = await page
    .locator("meta[http-equiv=Content-Security-Policy]")
    .getAttribute("content");
  assert.match(policy, /^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval';/);
  assert.doesNotMatch(policy, /connect-src|http|\*/);
  // The address has its contents in it, so only the policy can make this fail.
  const fetching = () =>
    fetch("data:,x").then(
      () => "fetched",
      () => "refused",
    );
  for (const place of [page, page.workers().at(-1)])
    assert.equal(await place.evaluate(fetching), "refused");
});

test("a reload keeps the last key, the controls and the questions", async (context) => {
  const page = await visit(context);
  await page.getByLabel("Mud").check();
  await chooseTab(page, "Tune");
  await page.getByLabel("Target").fill("2 in 3");
  await mark(page, "just typed");
  await page.reload();
  await sees(page, "# just typed");
  await button(page, "Take back mud = yes").waitFor();
  await chooseTab(page, "Tune");
  assert.equal(await page.getByLabel("Target").inputValue(), "2 in 3");
  await page.goto(pageUrl);
  await sees(page, "# just typed");
});

test("a second tab follows the first, and two changes at once are both kept", async (context) => {
  const first = await visit(context);
  await mark(first, "one");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await mark(second, "two");
  await sees(first, "# two");
  await mark(first, "three");
  await sees(second, "# three");
  assert.equal(Object.keys(await stored(first)).length, 1);

  // A tab that the browser has frozen hears of nothing.
  const frozen = await first.context().newPage();
  await frozen.addInitScript(() =>
    addEventListener("storage", (event) => event.stopImmediatePropagation()),
  );
  await frozen.goto(first.url());
  await sees(frozen, "# three");
  await mark(first, "only in the first");
  await sees(second, "# only in the first");
  await mark(frozen, "only in the frozen");
  await sees(frozen, "Both versions have been kept");
  const kept = Object.values(await stored(frozen));
  for (const words of ["only in the first", "only in the frozen"])
    assert.ok(
      kept.some((text) => text.includes(words)),
      words,
    );
});

test("with storage full, the work outlasts a reload and is stored once there is room", async (context) => {
  const page = await visit(context, "library/examples/assault");
  await mark(page, "old");
  await follow(page, "library/examples/the_ford");
  await sees(page, "9th Lancers");
  await page.evaluate(() => {
    for (let size = 2 ** 22, count = 0; size >= 1;) {
      try {
        localStorage.setItem(`ballast ${(count += 1)}`, "x".repeat(size));
      } catch {
        size = Math.floor(size / 2);
      }
    }
  });
  await mark(page, "no room for this");
  await sees(page.getByRole("alert"), "storage is full");
  await follow(page, "library/examples/kursk");
  await sees(page, "Prokhorovka");
  assert.match(String((await saved(page, "Save as a file")).bytes), /no room for this/);

  await page.goBack();
  const warnings = [];
  page.on("dialog", (dialog) => warnings.push(dialog.type()) && dialog.accept());
  await goTo(page, "Manual");
  await page.reload();
  assert.deepEqual(warnings, ["beforeunload"]);
  await goTo(page, "Write");
  await sees(page, "# no room for this");

  await goTo(page, "Library");
  await button(page, "Delete An assault on a village").click();
  await button(page, "Delete it").click();
  await page.getByRole("alert").waitFor({ state: "detached" });
  assert.match(JSON.stringify(await stored(page)), /no room for this/);
});

test("it works in a browser that allows no storage at all", async (context) => {
  const prepare = () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied.", "SecurityError");
        },
      });
    }
  };
  const page = await visit(context, "", { prepare });
  await page.getByLabel("Mud").check();
  await sees(page, "turned off");
  await mark(page, "typed");
  await page.keyboard.type("#");
  page.on("dialog", (dialog) => dialog.accept());
  await page.waitForFunction(() => history.state.includes("sides #"));
  await page.reload();
  await sees(page, "# typed");
  await retype(page, "sides #", "sides ");
  await startGame(page);
  await press(page, "Begin");
  await sees(page, "Turn 1");
});

test("what another tab has deleted can be kept, and what a later Muster wrote is not overwritten", async (context) => {
  const first = await visit(context);
  await mark(first, "precious");
  const second = await first.context().newPage();
  await second.goto(`${pageUrl}#library`);
  await button(second, "Delete The ford").click();
  await button(second, "Delete it").click();
  await button(first, "Keep it after all").click();
  await second.getByRole("link", { name: /The ford.*1 file/ }).waitFor();

  const later = '{"format": 2}';
  await first.evaluate((text) => localStorage.setItem(localStorage.key(0), text), later);
  await mark(first, "more");
  assert.ok(Object.values(await stored(first)).includes(later));
});

test("a setting can have any name, and nothing is kept that could not be read back", async (context) => {
  const page = await visit(
    context,
    fragmentFor("play 1 turn\nsetting prototype = no\nmeasure is_on = prototype"),
  );
  await page.getByLabel("Prototype").check();
  const name = `${"n".repeat(194)}.csv`;
  await drop(page, { [name]: "a,b" });
  await button(page, name).waitFor();
  await drop(page, { [name]: "c,d" });
  await sees(page, "at most 200 characters");
  await page.reload();
  await sees(page.locator(".measure"), "100%");
});
