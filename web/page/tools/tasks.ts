// What a worker does for the tools beside the odds.
import { using } from "../../module/handle.js";
import {
  runTests,
  type BestData,
  type BestOptions,
  type CompileOptions,
  type Diagnostic,
  type RunData,
  type TestsData,
  type TuneOptions,
  type TuningData,
} from "../../module/index.js";
import { compiled } from "../work/compiled.js";
import type { Reporter } from "../work/messages.js";

interface Source {
  source: CompileOptions;
}

/** A page has no use for a longer account, and passing it on would hold the page up. */
const MOST_LINES = 20_000;

export function tune(
  input: Source & { options: TuneOptions; modPath: string },
  { progress }: Reporter,
): { data: TuningData; mod: string | null; warnings: Diagnostic[] } {
  return using(compiled(input.source).tune({ ...input.options, progress }), (tuning) => ({
    data: tuning.data,
    mod: tuning.data.runs[0]?.changes ? tuning.toMod(input.modPath) : null,
    warnings: tuning.diagnostics,
  }));
}

export function findBest(
  input: Source & { options: BestOptions },
  { progress }: Reporter,
): BestData {
  return using(compiled(input.source).best({ ...input.options, progress }), (best) => best.data);
}

export function test(
  { source }: Source,
  { progress }: Reporter,
): { data: TestsData; diagnostics: Diagnostic[] } {
  return using(runTests({ ...source, progress }), ({ data, diagnostics }) => ({
    data,
    diagnostics,
  }));
}

export function playOne(input: Source & { seed: bigint; viewer?: string }): {
  data: RunData;
  linesLeftOut: number;
  faults: Diagnostic[];
} {
  return using(compiled(input.source).run(input), ({ data, diagnostics }) => ({
    data: {
      ...data,
      journal: data.journal.slice(0, MOST_LINES),
      measures: data.measures?.slice(0, MOST_LINES),
    },
    linesLeftOut: Math.max(data.journal.length - MOST_LINES, 0),
    faults: diagnostics,
  }));
}

export function writeReport({ source }: Source, { progress }: Reporter): string {
  // One core plays these, and a tenth of the usual million is within a third of a point.
  return compiled(source).report({ games: 100_000, progress });
}

export function writeSchedule(
  input: Source & { seed: bigint; side?: string },
  { progress }: Reporter,
): string {
  return using(compiled(input.source).schedule({ ...input, progress }), (sheets) =>
    sheets.toHtml(),
  );
}

export function writeCsv(
  { source, fractions }: Source & { fractions: boolean },
  { progress }: Reporter,
): string {
  return using(compiled(source).odds({ orSample: true, fractions, progress }), (results) =>
    results.toCsv(),
  );
}
