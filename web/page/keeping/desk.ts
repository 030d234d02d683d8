// The scenario that is open. One from the library or a link becomes the user's at its first change.
import { batch, computed, effect, signal } from "@preact/signals";

import type { CompileOptions } from "../../module/index.js";
import { go, replaceRoute } from "../route.js";
import { announce } from "../widgets/notices.js";
import {
  objectionTo,
  scenarioSchema,
  sourceOf,
  valueIn,
  type Controls,
  type Scenario,
} from "./scenario.js";
import { newId, Shelf } from "./shelf.js";

export const scenarios = new Shelf("scenario", scenarioSchema);

export class Desk {
  readonly scenario;
  /** The fragment that opens it. */
  readonly route;
  readonly openFile;
  readonly tab = signal("Odds");
  /** A place that the editor is to show. */
  readonly target = signal<{ line: number; column: number } | undefined>(undefined);

  readonly #sourceKey = computed(() => JSON.stringify(sourceOf(this.scenario.value)));
  /** It stays the same object while only the forms change. */
  readonly source = computed(() => JSON.parse(this.#sourceKey.value) as CompileOptions);

  constructor(scenario: Scenario, route: string) {
    this.scenario = signal(scenario);
    this.route = signal(route);
    this.openFile = signal(scenario.main);
  }

  get id(): string | undefined {
    return /^write\/(.+)/.exec(this.route.value)?.[1];
  }

  get isKept(): boolean {
    return scenarios.items.value.has(this.id ?? "");
  }

  /** It refuses what could not be read back. */
  change(changes: Partial<Scenario>): void {
    const objection = objectionTo({ ...this.scenario.value, ...changes });
    if (objection) announce(objection, "error");
    else this.#keep(changes);
  }

  #keep(changes: Partial<Scenario>): void {
    batch(() => {
      const id = this.id ?? newId();
      this.scenario.value = { ...this.scenario.value, ...changes };
      scenarios.put(id, this.scenario.value);
      if (this.id) return;
      this.route.value = `write/${id}`;
      replaceRoute(this.route.value);
    });
  }

  changeControls(changes: Partial<Controls>): void {
    this.change({ controls: { ...this.scenario.value.controls, ...changes } });
  }

  setText(name: string, text: string): void {
    const { files } = this.scenario.value;
    this.#keep({ files: files.map((file) => (file.name === name ? { name, text } : file)) });
  }

  /** The value of a box in one of the tools, and how to change it. */
  field(name: string, usual = ""): { value: string; onChange: (value: string) => void } {
    return {
      value: valueIn(this.scenario.value.forms, name) ?? usual,
      onChange: (value) => {
        this.change({ forms: { ...this.scenario.value.forms, [name]: value } });
      },
    };
  }

  has(file: string | null | undefined): file is string {
    return this.scenario.value.files.some(({ name }) => name === file);
  }

  show(file: string, line: number, column: number): void {
    batch(() => {
      this.openFile.value = file;
      this.target.value = { line, column };
    });
  }
}

export const desk = signal<Desk | undefined>(undefined);

// Another tab's changes show in this one.
effect(() => {
  const open = desk.value;
  const kept = scenarios.items.value.get(open?.id ?? "");
  if (open && kept) open.scenario.value = kept.value;
});

export function addScenario(scenario: Scenario): void {
  const id = newId();
  scenarios.put(id, scenario);
  go(`write/${id}`);
}
