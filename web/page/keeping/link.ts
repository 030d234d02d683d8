// A link's fragment is "share=", the format's version, a full stop, and a scenario's JSON. That is
// compressed with zlib, whose checksum shows damage, and written in base 64 for URLs.
import * as v from "valibot";

import { MOST_BYTES, scenarioSchema, type Scenario } from "./scenario.js";

const VERSION = 1;
export const LINK_MARK = "share=";
/** Chromium refuses an address of twice this. */
const MOST_CHARACTERS = 1_000_000;

const TOO_LARGE = "This link is too large to open. Ask for the scenario's files instead.";
const TOO_NEW = "This link was made by a later Muster. Open it in an up-to-date copy of this page.";
const DAMAGED =
  "This link is damaged. It may have been cut short on its way, so ask for it again, or for the scenario's files.";

export async function fragmentOf(scenario: Scenario): Promise<string> {
  const json = new Blob([JSON.stringify(scenario)]);
  const stream = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  if (json.size > MOST_BYTES || letters.length > MOST_CHARACTERS)
    throw new Error("This scenario is too large for a link. Save its files, and send those.");
  return `${LINK_MARK}${String(VERSION)}.${letters}`;
}

/** Null if it comes to more than a scenario may. */
async function inflate(letters: string): Promise<string | null> {
  const binary = atob(letters.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
  // A little at a time, since each piece can grow a thousandfold before it is counted.
  let sent = 0;
  const pieces = new ReadableStream<Uint8Array<ArrayBuffer>>({
    pull(controller) {
      if (sent < bytes.length) controller.enqueue(bytes.slice(sent, (sent += 1024)));
      else controller.close();
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; ;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts).text();
    if ((size += value.length) > MOST_BYTES) return null;
    parts.push(value);
  }
}

/** Takes a whole link or its fragment, and throws an error that is fit to show. */
export async function readLink(link: string): Promise<Scenario> {
  if (link.length > 2 * MOST_CHARACTERS) throw new Error(TOO_LARGE);
  // Mail folds long lines, and a link picks up the stop or the bracket that follows it.
  const unfolded = link.replace(/\s|%0[AD]|%20/gi, "");
  const [, version, letters] = /share(?:=|%3D)(\d+)\.([\w-]*)/i.exec(unfolded) ?? [];
  if (letters === undefined) throw new Error(DAMAGED);
  if (Number(version) !== VERSION) throw new Error(Number(version) > VERSION ? TOO_NEW : DAMAGED);
  if (letters.length > MOST_CHARACTERS) throw new Error(TOO_LARGE);
  let scenario: Scenario | null;
  try {
    const json = await inflate(letters);
    scenario = json === null ? null : v.parse(scenarioSchema, JSON.parse(json));
  } catch (error) {
    const hasNewControl =
      v.isValiError(error) && error.issues.every(({ expected }) => expected === "never");
    throw new Error(hasNewControl ? TOO_NEW : DAMAGED);
  }
  if (!scenario) throw new Error(TOO_LARGE);
  return scenario;
}
