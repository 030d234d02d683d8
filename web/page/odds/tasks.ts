// What a worker does for the odds.
import { using } from "../../module/handle.js";
import {
  Cancelled,
  merge,
  type CompileOptions,
  type Description,
  type Diagnostic,
  type Results,
  type Ruleset,
} from "../../module/index.js";
import { compiled } from "../work/compiled.js";
import type { Reporter } from "../work/messages.js";
import { cutToFit, MOST_GAMES } from "./figures.js";

/** Most rules are solved in this time. The rest get a sample first, which takes as long again. */
const PATIENCE_MS = 150;

export interface Outline {
  description: Description;
  warnings: Diagnostic[];
}

export interface Sample {
  shard: string;
  drawable: string;
}

export type Interim = { outline: Outline } | { sample: Sample; gamesPerMs: number };

function until(milliseconds: number): () => boolean {
  const end = performance.now() + milliseconds;
  return () => performance.now() < end;
}

function sampleOf(results: Results): Sample {
  const shard = using(results, (each) => each.toJson());
  return { shard, drawable: cutToFit(shard) };
}

function unlessCancelled<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Cancelled) return undefined;
    throw error;
  }
}

function firstSample(rules: Ruleset, report: Reporter<Interim>): Interim {
  // The first game pays for preparing the rules, which says nothing of how quick the rest are.
  const first = rules.simulate({ games: 1, progress: report.progress });
  const started = performance.now();
  const more = unlessCancelled(() =>
    rules.simulate({ games: MOST_GAMES, progress: until(PATIENCE_MS) }),
  );
  const taken = performance.now() - started;
  if (more) first.close();
  const { games = 1 } = (more ?? first).data;
  return { sample: sampleOf(more ?? first), gamesPerMs: games / Math.max(taken, 1) };
}

/** It gives nothing for a system, which has no odds until a scenario builds on it. */
export function solve(
  { source, fractions }: { source: CompileOptions; fractions: boolean },
  report: Reporter<Interim>,
): { drawable: string; obstacles: Diagnostic[] } | undefined {
  const rules = compiled(source);
  const { description, warnings } = rules;
  report.interim({ outline: { description, warnings } });
  if (!description.playable || description.measures.length === 0) return undefined;
  const quick = unlessCancelled(() => rules.briefOdds({ fractions, progress: until(PATIENCE_MS) }));
  if (quick?.diagnostics.length !== 0) report.interim(firstSample(rules, report));
  return using(quick ?? rules.briefOdds({ fractions, progress: report.progress }), (results) => ({
    drawable: cutToFit(results.toJson()),
    obstacles: results.diagnostics,
  }));
}

export function playShard(input: {
  source: CompileOptions;
  firstGame: number;
  games: number;
}): string {
  return using(compiled(input.source).simulate(input), (results) => results.toJson());
}

export function addShards(shards: string[]): Sample {
  return sampleOf(merge(shards));
}
