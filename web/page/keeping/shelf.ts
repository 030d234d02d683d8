// Things that are kept in the browser. Local storage is written at once, so a reload cannot come
// between a change and its keeping.
import { signal } from "@preact/signals";
import * as v from "valibot";

import { inStorage, store, unstored } from "./storage.js";

const recordSchema = v.object({
  format: v.literal(1),
  revision: v.string(),
  /** The revision that it was made from, which shows whether two tabs have changed one thing. */
  base: v.nullable(v.string()),
  saved: v.number(),
  isCopy: v.optional(v.boolean(), false),
  value: v.unknown(),
});

export type Kept<Value> = Omit<v.InferOutput<typeof recordSchema>, "value"> & { value: Value };

/** Whether two tabs changed one thing at once, so that both versions have been kept. */
export const hasForked = signal(false);

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) => word.toString(36)).join(
    "",
  );
}

const shelves: { storeAgain(): void }[] = [];

export class Shelf<Value> {
  readonly items = signal<ReadonlyMap<string, Kept<Value>>>(new Map());
  readonly #prefix: string;
  /** For each id, the revision that storage had when this tab last looked. */
  readonly #seen = new Map<string, string>();
  readonly #ownRevisions = new Set<string>();

  constructor(
    name: string,
    private readonly schema: v.GenericSchema<unknown, Value>,
  ) {
    this.#prefix = `muster/${name}/`;
    shelves.push(this);
    this.#load();
    addEventListener("storage", ({ key, newValue }) => {
      // There is no key when everything has been cleared.
      if (key === null) this.#load();
      else if (key.startsWith(this.#prefix)) this.#hear(key.slice(this.#prefix.length), newValue);
    });
  }

  /** The latest first. */
  list(): [string, Kept<Value>][] {
    return [...this.items.value].sort(([, first], [, second]) => second.saved - first.saved);
  }

  put(id: string, value: Value): void {
    const text = inStorage((storage) => storage.getItem(this.#prefix + id));
    const stored = this.#parse(text);
    if (text && !stored) store(this.#prefix + newId(), text);
    if (stored && stored.revision !== this.#seen.get(id)) this.#keepCopy(stored);
    this.#write(id, value, stored?.revision ?? null, this.items.peek().get(id)?.isCopy ?? false);
  }

  remove(id: string): void {
    store(this.#prefix + id, null);
    this.#set(id, undefined);
    for (const shelf of shelves) shelf.storeAgain();
  }

  /** Those that storage has refused. */
  unstored(): Value[] {
    return this.list().flatMap(([id, { value }]) =>
      this.#prefix + id in unstored.peek() ? [value] : [],
    );
  }

  /** There may be room now for what was refused. */
  storeAgain(): void {
    for (const [id, { value }] of this.items.peek()) {
      if (this.#prefix + id in unstored.peek()) this.put(id, value);
    }
  }

  #load(): void {
    const stored = inStorage((storage) => Object.entries<string>(storage)) ?? [];
    const items = new Map<string, Kept<Value>>();
    for (const [key, text] of [...stored, ...Object.entries(unstored.peek())]) {
      const kept = key.startsWith(this.#prefix) && this.#parse(text);
      if (!kept) continue;
      const id = key.slice(this.#prefix.length);
      items.set(id, kept);
      this.#seen.set(id, text === unstored.peek()[key] ? (kept.base ?? "") : kept.revision);
    }
    this.items.value = items;
    this.storeAgain();
  }

  /** What cannot be read, as from a later Muster, is not listed, and is never overwritten. */
  #parse(text: string | null | undefined): Kept<Value> | undefined {
    try {
      const kept = v.parse(recordSchema, JSON.parse(text ?? ""));
      return { ...kept, value: v.parse(this.schema, kept.value) };
    } catch {
      return undefined;
    }
  }

  #write(id: string, value: Value, base: string | null, isCopy: boolean): void {
    const kept: Kept<Value> = {
      format: 1,
      revision: newId(),
      base,
      saved: Date.now(),
      isCopy,
      value,
    };
    const key = this.#prefix + id;
    store(key, JSON.stringify(kept));
    this.#ownRevisions.add(kept.revision);
    this.#seen.set(id, key in unstored.peek() ? (base ?? "") : kept.revision);
    this.#set(id, kept);
  }

  #keepCopy({ value }: Kept<Value>): void {
    this.#write(newId(), value, null, true);
    hasForked.value = true;
  }

  #hear(id: string, text: string | null): void {
    const [own, theirs] = [this.items.peek().get(id), this.#parse(text)];
    if (text === null) {
      if (!(this.#prefix + id in unstored.peek())) this.#set(id, undefined);
      return;
    }
    if (!theirs || theirs.revision === own?.revision) return;
    if (own && this.#ownRevisions.has(own.revision) && theirs.base !== own.revision) {
      this.#keepCopy(own);
      store(this.#prefix + id, text);
    }
    this.#seen.set(id, theirs.revision);
    this.#set(id, theirs);
  }

  #set(id: string, kept: Kept<Value> | undefined): void {
    const items = new Map(this.items.peek());
    if (kept) items.set(id, kept);
    else items.delete(id);
    this.items.value = items;
  }
}
