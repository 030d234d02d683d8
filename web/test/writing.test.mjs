// The page, as an author uses it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import {
  button,
  chooseTab,
  editorText,
  fragmentFor,
  pagePath,
  retype,
  select,
} from "./support/browser.mjs";
import { folderFor, muster } from "./support/native.mjs";
import { chooseFiles, drop, goTo, rowOf, saved, sees, visit } from "./support/visit.mjs";

const lancers = (page, text) => sees(rowOf(page, "9th Lancers"), text);

/** It takes the solver many seconds to give up on this. */
const tangled = `play 10 turns
kind U {
  k: number
  a = 0
  b = 0
  c = 0
}
roster U
  | id | k |
  | u1 | 1 |
  | u2 | 2 |
rule r {
  for u in U {
    u.a += d20
    u.b += d20
    u.c += d20
  }
}
measure highest_score of U = max(a, max(b, c)) + k
track toss = 0
rule tossing { toss = d2 }
measure coin = toss`;

function paste(page, flavours) {
  return page.locator(".cm-content").evaluate((content, data) => {
    const clipboardData = new DataTransfer();
    for (const [type, text] of Object.entries(data)) clipboardData.setData(type, text);
    content.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, flavours);
}

async function textBecomes(page, wanted) {
  for (let tries = 0; tries < 300 && !(await editorText(page)).includes(wanted); tries += 1)
    await page.waitForTimeout(100);
  assert.ok((await editorText(page)).includes(wanted), await editorText(page));
}

test("it opens with odds, from a static host as from the disk", async (context) => {
  const host = createServer((_, response) =>
    response.setHeader("Content-Type", "text/html").end(readFileSync(pagePath)),
  );
  await new Promise((ready) => host.listen(0, "127.0.0.1", ready));
  context.after(() => host.close());
  for (const options of [
    { offline: true },
    { url: `http://127.0.0.1:${host.address().port}/club/` },
  ]) {
    const page = await visit(context, "", options);
    await lancers(page, "91.7%");
    await sees(page, "Exact");
    await sees(page, "The event 'gunfire' never happens");
    await page.close();
  }
});

test("the odds follow the text and the controls, against what was there before", async (context) => {
  const page = await visit(context);
  await lancers(page, "91.7%");
  await page.getByRole("slider").fill("1");
  await retype(page, "| over 35cm  | 4+", "| over 35cm  | 2+");
  await lancers(page, "+33.3 83.3%");
  assert.equal(await page.locator("path.before").count(), 1);

  await page.getByLabel("Keep comparing").check();
  await page.getByLabel("Mud").check();
  await lancers(page, "+16.7 66.7%");
  await button(page, "Gunfire").click();
  await page.getByLabel("On turn").fill("9");
  await button(page, "Suppose it").click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.getByLabel("On turn").fill("1");
  await button(page, "Suppose it").click();
  await lancers(page, "+33.3 83.3%");
  await button(page, "Take back mud = yes").click();
  await lancers(page, "+50.0 100%");

  const { x, y, width } = await page.locator(".chart svg").first().boundingBox();
  await page.mouse.move(x + width - 30, y + 80);
  await sees(page.locator(".note"), /Heavy battery.*by turn 6/);
});

test("the editor has messages, completion, chances, colours and tidying", async (context) => {
  const page = await visit(context);
  await lancers(page, "91.7%");
  assert.equal(await page.locator(".cm-content .syntax-storage").first().textContent(), "ruleset");
  await retype(page, "unit.speed", "unit.sped");
  await sees(page.getByRole("log"), "Did you mean 'speed'?");
  await sees(page, "These odds are out of date.");
  await page.locator(".cm-lintRange-error").waitFor();
  await button(page, /the_ford.rules, line/).click();
  await sees(page.locator(".cm-activeLine"), "unit.sped");

  await select(page, "sped");
  await page.keyboard.type("sp");
  await page.getByRole("option", { name: /speed/ }).click();
  await page.locator(".problems li").waitFor({ state: "detached" });

  await select(page, "5+  | 3+");
  await page.keyboard.press("F1");
  await sees(page.locator(".cm-tooltip"), "33.3%");

  const tidy = await editorText(page);
  await retype(page, "| Blue | Foot Guards   |", "|Blue|Foot Guards|");
  await button(page, "Tidy").click();
  await textBecomes(page, tidy);
});

test("rules can be typed key by key, as the manual prints them", async (context) => {
  const page = await visit(context, fragmentFor("sides Red, Blue\nHERE"));
  await select(page, "HERE");
  await page.keyboard.type("kind Unit {\nside: Sid");
  await page.getByRole("option").first().waitFor();
  await page.keyboard.type("e\n}\nplay 2 turns");
  assert.equal(
    await editorText(page),
    "sides Red, Blue\nkind Unit {\n  side: Side\n}\nplay 2 turns",
  );
});

test("a table from a spreadsheet, a web page or Markdown is lined up", async (context) => {
  const lined = "  | roll | result |\n  | 1-3  | rain   |\n  | 4-6  | rain   |";
  const html =
    "<table><caption>Skies</caption><tr><th>roll<th>result<tr><td>1-3<td rowspan=2><b>rain</b><sup><a href=#n>[1]</a></sup><img src=x><tr><td>4-6</table>";
  const page = await visit(
    context,
    fragmentFor("play 1 turn\ntable weather, rolling d6\nHERE\ntrack n = 0\n"),
  );
  const pastes = [
    [{ "text/plain": "roll\tresult\r\n1-3\train\r\n4-6\train\r\n" }, lined],
    [{ "text/plain": "Skies roll result", "text/html": html }, `  # Skies\n${lined}`],
    [
      { "text/plain": "roll | result\n--|--\n1-3 | rain\n4-6 | rain" },
      lined.replace("\n", "\n  | ---- | ------ |\n"),
    ],
    [
      { "text/plain": "track a = 0\t# one\ntrack b = 0\t# two" },
      "track a = 0\t# one\ntrack b = 0\t# two",
    ],
    [{ "text/plain": "rule r {\n\tn = 1\n}" }, "rule r {\n\tn = 1\n}"],
  ];
  for (const [flavours, wanted] of pastes) {
    await select(page, "HERE");
    await paste(page, flavours);
    await textBecomes(page, `d6\n${wanted}\ntrack`);
    await retype(page, wanted, "HERE");
  }

  await retype(page, "HERE", `${lined}\nHERE`);
  await select(page, "HERE");
  await paste(page, { "text/plain": "7 or more\thail" });
  await textBecomes(page, "  | 4-6       | rain   |\n  | 7 or more | hail   |\ntrack");
});

test("a scenario takes rosters and mods as files, and its archive opens again", async (context) => {
  const page = await visit(context);
  await lancers(page, "91.7%");
  await chooseFiles(page, "Add files", {
    "list.csv": Buffer.from("side;name;speed\r\nBlue;Chevau-légers;10cm\r\n", "latin1"),
  });
  await page.getByLabel("Roster of Unit").selectOption("list.csv");
  await sees(rowOf(page, "Chevau-légers"), "16.7%");

  await page.locator(".cm-content").press("Control+End");
  await paste(page, { "text/plain": "Red\tGuns; heavy\t10cm\r\n" });
  await textBecomes(page, 'Red;"Guns; heavy";10cm');

  await drop(page, { "rain.rules.txt": 'mod "Rain" for "the_ford"\nset mud = yes\n' });
  await page.getByLabel("Mod: Rain").check();
  await sees(rowOf(page, "Chevau-légers"), "−16.7 0%");

  await chooseFiles(page, "Add files", { "army.xlsx": "PK\x03\x04...." });
  await sees(page, "'army.xlsx' is a");
  await chooseFiles(page, "Add files", { "list.csv": "side,name,speed\nRed,Cossacks,fast\n" });
  await sees(page, "What it had before is in old_list.csv");
  await sees(page.getByRole("log"), "list.csv, line 2");

  await chooseTab(page, "Save");
  const archive = await saved(page, "Save the rules");
  await goTo(page, "Library");
  await chooseFiles(page, "Open files", { [archive.name]: archive.bytes });
  await button(page, "Take back Unit = list.csv").click();
  await page.getByRole("slider").fill("3");
  await lancers(page, "77.8%");
  await button(page, "old_list.csv").click();
  await textBecomes(page, "Chevau-légers");
});

test("questions, tuning, tests and one game", async (context) => {
  const page = await visit(context);
  await chooseTab(page, "Ask");
  await page.getByLabel("Give fractions").check();
  await button(page, 'arrival of "9th Lancers" is at most 2').click();
  await sees(page, "75.0%3/4");
  await page.getByLabel("Question", { exact: true }).fill("arrival of Husars");
  await page.keyboard.press("Enter");
  await sees(page.getByRole("alert"), "Hussars");
  await page.getByLabel("About", { exact: true }).selectOption("dice alone");
  await button(page, "2d6 is 8 or more").click();
  await sees(page, "41.7%5/12");

  await chooseTab(page, "Tune");
  await page.getByLabel("Question").fill("arrival of Hussars is at most 2");
  await page.getByLabel("Target").fill("75%");
  await page.getByLabel("Vary", { exact: true }).fill("Hussars.speed");
  await page.getByLabel("Over the values").fill("10,20,30,40");
  await button(page, "Tune").click();
  await button(page, "Keep the nearest as a mod").click();
  await chooseTab(page, "Odds");
  await sees(rowOf(page, "Hussars"), "+13.9 91.7%");

  await chooseTab(page, "Tests");
  await sees(page, "1 passed, 0 failed");
  await retype(page, "rolls always 3", "rolls always 6");
  await sees(page, "0 passed, 1 failed");

  await chooseTab(page, "One game");
  await button(page, "Another game").click();
  const [roll] = /9th Lancers: rolls.*/.exec(
    muster(["run", "examples/the_ford.rules", "--seed", "2"]),
  );
  await sees(page, roll);
});

test("each sort of measure gets its own chart, even under one name", async (context) => {
  const text = `sides Red
play 3 turns
track total: number = 0
track sky: one of (clear, wet) = clear
kind Unit { here = no }
roster Unit
  | name  |
  | Guard |
rule r {
  total += d2
  if turn is 2 { sky = wet }
  for unit in Unit where d2 is 2 { unit.here = yes }
}
measure arrived of Unit = first turn when here
measure arrived of Side = count(Unit where here)
measure running = total each turn
measure weather = sky each turn
measure high = total is 6
measure waiting = total * 30 minutes each turn
measure far_apart = if total is 6 then 1000 else total`;
  const page = await visit(context, fragmentFor(text));
  const card = (name) =>
    page.locator(".measure").filter({ has: page.getByRole("heading", { name }) });
  await sees(rowOf(card("Arrived").first(), "Guard"), "12.5%");
  await sees(card("Arrived").last(), "mean 0.88");
  await sees(rowOf(card("Running"), "Running"), "4.5");
  await card("Weather").getByRole("slider").fill("1");
  await sees(rowOf(card("Weather"), "clear"), "100%");
  await sees(card("High"), "12.5%");
  await sees(card("Waiting"), /mean minutes on turn 3.*135/);
  assert.equal(await card("Far apart").locator("rect.bar").count(), 4);
});

test("like units each have the command's figures", async (context) => {
  const page = await visit(context, "library/rulesets/cwb/gettysburg");
  await page.getByRole("slider").fill("12");
  await sees(page, "by 2:00 PM");
  const shown = await page.locator(".figures .main").allTextContents();
  const { measures } = JSON.parse(muster(["odds", "cwb/gettysburg", "--format", "json"]));
  assert.equal(shown.length, measures.length);
  measures.forEach(({ subject, outcomes }, at) => {
    const chance = outcomes.findLast(({ value }) => value !== null && value <= 12)?.cumulative ?? 0;
    assert.ok(Math.abs(Number(/[\d.]+/.exec(shown[at])) - 100 * chance) <= 0.1, subject);
  });
});

test("best choices", async (context) => {
  const page = await visit(context, "library/examples/arnhem_reserves");
  await chooseTab(page, "Best");
  await page.getByLabel("Side").selectOption("Axis");
  await page.getByLabel("Wants").selectOption("the lowest");
  await page.getByLabel("Chance or mean of").fill("last_arrival of Axis");
  await button(page, "Find the best").click();
  await sees(page.locator(".headlines"), "4.402");
  await sees(page, "Armoured cars or Panzergrenadiers");
});

test("the report, a schedule, the CSV and the rules are saved and printed", async (context) => {
  const page = await visit(context, "library/rulesets/cwb/seven_pines");
  await chooseTab(page, "Save");
  const pines = "cwb/seven_pines";
  const text = async (name) => String((await saved(page, name)).bytes);
  assert.equal(
    await text("Save the rules"),
    readFileSync(new URL(`../../rulesets/${pines}.rules`, import.meta.url), "utf8"),
  );
  assert.equal(await text("Save the report"), muster(["report", pines, "--games", "100000"]));
  assert.equal(
    await text("Save the odds as csv"),
    `\uFEFF${muster(["odds", pines, "--or-sample", "--format", "csv"])}`,
  );
  await page.getByLabel("For", { exact: true }).selectOption("Confederate");
  const schedule = await text("Save schedules");
  assert.ok(schedule.includes("Huger Division") && !schedule.includes("Heintzelman"));

  for (const [name, words] of [
    ["Print the rules", "roster Force of Union"],
    ["Print schedules", "Huger Division"],
  ]) {
    await button(page, name).click();
    await page
      .frameLocator("iframe.printed")
      .getByText(words)
      .first()
      .waitFor({ state: "attached" });
  }
});

test("what cannot be solved is sampled, sharpens, and can be stopped", async (context) => {
  const page = await visit(context, fragmentFor(tangled));
  const method = (name) => page.locator(".measure").filter({ hasText: name }).locator(".method");
  await sees(method("Highest score"), "Sampled");
  await sees(method("Highest score"), "1,000,000 games");
  await sees(method("Coin"), "Exact");
  const cwd = folderFor(context);
  writeFileSync(join(cwd, "a.rules"), tangled);
  const native = JSON.parse(muster(["simulate", "a.rules", "--format", "json"], { cwd }));
  await sees(page, `mean ${Number(native.measures[0].mean.toFixed(2))}`);

  await retype(page, "play 10 turns", "play 9000 turns");
  await button(page, "Stop").click();
  await sees(page, "Stopped.");
  await retype(page, "play 9000 turns", "play 1 turn");
  await sees(method("Highest score"), "Exact");
});

test("the page outlives its workers", async (context) => {
  const page = await visit(context);
  await lancers(page, "91.7%");
  await retype(page, "sides Red, Blue", "sides Red, Blue  # mine");
  await select(page, "d6");
  await page.keyboard.press("F1");
  await page.locator(".cm-tooltip").waitFor();
  await Promise.all(
    page.workers().map((worker) => worker.evaluate(() => setTimeout(() => self.close()))),
  );
  await retype(page, "| over 35cm  | 4+  | 3+", "| over 35cm  | 6   | 6 ");
  await lancers(page, "42.1%");

  await Promise.all(
    page.workers().map((worker) => worker.evaluate(() => (self.onmessage = () => null.boom))),
  );
  await retype(page, "unit.speed", "unit.sped");
  await sees(page, "Your work is safe.");
  await button(page, "Try again").click();
  await sees(page.getByRole("log"), "Did you mean 'speed'?");
  await retype(page, "# mine", "# still mine");
  await page.locator(".cm-lintRange-error").waitFor();
  assert.match(await editorText(page), /# still mine/);
});

test("all that is in the library opens, and each system starts a scenario", async (context) => {
  const page = await visit(context, "library");
  const links = await page
    .locator(".shelf a")
    .evaluateAll((all) => all.map(({ hash, textContent }) => [hash, textContent]));
  assert.ok(links.length > 40);
  const settles = async (title) => {
    await page.locator(".measure, .odds .empty, .odds .failure").first().waitFor();
    assert.deepEqual(await page.locator(".failure, .problems li").allTextContents(), [], title);
    await goTo(page, "Library");
  };
  for (const [hash, title] of links) {
    await page.locator(`.shelf a[href="${hash}"]`).click();
    await settles(title);
  }
  for (const starter of await button(page, /^Start a scenario/).all()) {
    const title = await starter.getAttribute("aria-label");
    await starter.click();
    await settles(title);
  }
});

test("the manual's links lead somewhere, and its examples open in the editor", async (context) => {
  const page = await visit(context, "manual");
  const pages = await page
    .locator(".manual nav li a")
    .evaluateAll((all) => all.map(({ hash }) => hash));
  const [sections, links] = [new Set(), new Set()];
  const show = async (hash) => {
    await page.evaluate((fragment) => (location.hash = fragment), hash);
    await page.locator(`.manual nav a[href="${hash}"][aria-current]`).waitFor();
  };
  for (const hash of pages) {
    await show(hash);
    const found = await page.locator("article").evaluate((article) => ({
      ids: Array.from(article.querySelectorAll("[id]"), ({ id }) => id.replace("section-", "")),
      hrefs: Array.from(article.querySelectorAll('a[href^="#manual"]'), (link) => link.hash),
    }));
    for (const id of ["", ...found.ids]) sections.add(`${hash}/${id}`);
    for (const href of found.hrefs) links.add(href);

    const examples = await page.locator("button.try").count();
    for (let at = 0; at < examples; at += 1) {
      await page.locator("button.try").nth(at).click();
      await page.locator(".measure, .odds .empty, .odds .failure").first().waitFor();
      assert.deepEqual(
        await page.locator(".problems .error").allTextContents(),
        [],
        `${hash} ${at}`,
      );
      await show(hash);
    }
  }
  assert.ok(links.size > 20);
  assert.deepEqual(
    [...links].filter((link) => !sections.has(link)),
    [],
  );
  await page.getByRole("link", { name: "Licences" }).click();
  await sees(page, "GNU LESSER GENERAL PUBLIC LICENSE");
});
