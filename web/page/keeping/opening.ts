// Getting files into the page.
import { unzipSync } from "fflate";
import * as v from "valibot";

import { openSavedGame } from "../play/games.js";
import { announce } from "../widgets/notices.js";
import { asFailure } from "../work/messages.js";
import { run } from "../work/pool.js";
import { addScenario, type Desk } from "./desk.js";
import { MANIFEST } from "./saving.js";
import {
  isMod,
  isRules,
  MOST_BYTES,
  MOST_FILES,
  namesUsedBy,
  objectionTo,
  objectionToName,
  scenarioOf,
  scenarioSchema,
  type Scenario,
  type ScenarioFile,
} from "./scenario.js";

const TOO_MUCH = `A scenario can have at most ${String(MOST_FILES)} files, of ${String(MOST_BYTES >> 20)} MB in all.`;

function unzip(name: string, bytes: Uint8Array): [string, Uint8Array][] {
  let size = 0;
  let entries;
  try {
    entries = unzipSync(bytes, {
      // Archives from a Mac have hidden files of its own.
      filter: (entry) =>
        !/\/$|(^|\/)(\.|__MACOSX)/.test(entry.name) && (size += entry.originalSize) <= MOST_BYTES,
    });
  } catch {
    throw new Error(`${name} is damaged, or is not a zip archive.`);
  }
  if (size > MOST_BYTES) throw new Error(TOO_MUCH);
  return Object.entries(entries);
}

async function textsOf(chosen: readonly File[]): Promise<ScenarioFile[]> {
  if (chosen.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) throw new Error(TOO_MUCH);
  const files: ScenarioFile[] = [];
  for (const file of chosen) {
    const whole = new Uint8Array(await file.arrayBuffer());
    const parts = /\.zip$/i.test(file.name)
      ? unzip(file.name, whole)
      : [[file.name, whole] as const];
    for (const [saved, bytes] of parts) {
      // Notepad adds an ending of its own.
      const name = saved.replace(/\.rules(\.txt)?$/i, ".rules");
      const objection = objectionToName(
        name,
        files.map((each) => each.name),
      );
      if (objection ?? files.length > MOST_FILES) throw new Error(objection ?? TOO_MUCH);
      const text =
        name === MANIFEST ? new TextDecoder().decode(bytes) : await run("decode", { name, bytes });
      files.push({ name, text });
    }
  }
  return files;
}

/** The first ruleset that no other file builds on. */
function mainOf(files: readonly ScenarioFile[]): ScenarioFile | undefined {
  const rulesets = files.filter((file) => isRules(file.name) && !isMod(file));
  const stemOf = (name: string): string => name.replace(/^.*\/|\.rules$/g, "");
  const used = new Set(rulesets.flatMap(({ text }) => namesUsedBy(text).map(stemOf)));
  return rulesets.find(({ name }) => !used.has(stemOf(name))) ?? rulesets[0];
}

/** A file that is replaced stays under another name, so nothing is lost. */
function addTo(open: Desk, added: readonly ScenarioFile[]): void {
  const files = [...open.scenario.value.files];
  const notes: string[] = [];
  for (const file of added) {
    const names = files.map(({ name }) => name);
    const at = names.indexOf(file.name);
    const old = files[at];
    files[old ? at : files.length] = file;
    if (!old && !isRules(file.name) && !files.some(({ text }) => text.includes(`"${file.name}"`)))
      notes.push(
        `To use ${file.name}, pick it under “What if…”, or write a line such as: roster Unit from "${file.name}"`,
      );
    if (!old || old.text === file.text) continue;
    let name = old.name;
    while (names.includes(name)) name = name.replace(/[^/]*$/, "old_$&");
    files.push({ name, text: old.text });
    notes.push(`${file.name} has been replaced. What it had before is in ${name}.`);
  }
  const objection = objectionTo({ ...open.scenario.value, files });
  if (objection) throw new Error(objection);
  for (const note of notes) announce(note);
  open.change({ files });
  open.openFile.value = added[0]?.name ?? open.openFile.value;
}

function archived(manifest: ScenarioFile, files: ScenarioFile[]): Scenario {
  try {
    return v.parse(scenarioSchema, { ...(JSON.parse(manifest.text) as object), files });
  } catch {
    throw new Error(`${MANIFEST} is damaged, or does not fit these files. Open them without it.`);
  }
}

function isGame({ name }: File): boolean {
  return /\.json$/i.test(name) && name !== MANIFEST;
}

/**
 * A saved game is played on, and a saved scenario opens as one. Other files join the scenario, if
 * one is given, or else make a new one.
 */
export async function openFiles(chosen: readonly File[], open?: Desk): Promise<void> {
  try {
    for (const game of chosen.filter(isGame)) await openSavedGame(game);
    const texts = await textsOf(chosen.filter((file) => !isGame(file)));
    const files = texts.filter(({ name }) => name !== MANIFEST);
    const manifest = texts.find(({ name }) => name === MANIFEST);
    if (files.length === 0) return;
    const main = mainOf(files);
    if (manifest) addScenario(archived(manifest, files));
    else if (open) addTo(open, files);
    else if (main) addScenario(scenarioOf(files, main.name));
    else
      throw new Error(
        "None of these is a ruleset. Open a scenario first, and then add its rosters and mods.",
      );
  } catch (error) {
    announce(asFailure(error).message, "error");
  }
}
