// Saved work: one record for each model, so that a tab only ever writes the model that it has open.

import { asRecord, type Model, pack, unpack } from "./model";

const PREFIX = "oddsworth.model.";

export interface Saved {
  id: string;
  /** Changes with every write, which is how a tab knows that another has written. */
  revision: string;
  /** Milliseconds since 1970. */
  time: number;
  model: Model;
}

export interface Receipt extends Saved {
  /** `copy`: another tab had changed the model, so this went beside it. `text`: there was no room for the files. */
  kept: "all" | "copy" | "text" | "nothing";
}

export type Store = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;

function token(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}

export function idOfKey(key: string | null): string | undefined {
  return key?.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;
}

export class Shelf {
  /** What the store had no room for stays here for as long as the page is open. */
  private readonly held = new Map<string, Saved & { over: string | undefined }>();

  /** There is no store where the browser forbids one. */
  constructor(private readonly store: Store | undefined) {}

  get holdsUnsaved(): boolean {
    return this.held.size > 0;
  }

  find(id: string): Saved | undefined {
    return this.held.get(id) ?? this.stored(id);
  }

  /** The latest first. */
  list(): Saved[] {
    const keys = Array.from({ length: this.store?.length ?? 0 }, (_, index) => this.store?.key(index) ?? null);
    const ids = new Set([...this.held.keys(), ...keys.flatMap((key) => idOfKey(key) ?? [])]);
    return [...ids].flatMap((id) => this.find(id) ?? []).sort((a, b) => b.time - a.time);
  }

  /** `over` is the revision that was changed. Without one, the model is new. */
  save(model: Model, over?: Pick<Saved, "id" | "revision">): Receipt {
    const expected = over && (this.held.has(over.id) ? this.held.get(over.id)?.over : over.revision);
    const taken = over !== undefined && this.store?.getItem(PREFIX + over.id) != null;
    const clashes = taken && (expected === undefined || this.stored(over.id)?.revision !== expected);
    if (over) this.held.delete(over.id);
    const saved: Saved = {
      id: over && !clashes ? over.id : token(),
      revision: token(),
      time: Date.now(),
      model: clashes ? { ...model, name: `${model.name} (copy)` } : model,
    };
    if (this.write(saved)) return { ...saved, kept: clashes ? "copy" : "all" };

    // Files that are stored already still fit, and must not be lost for the sake of one that does not.
    const { files = [], data = new Map() } = this.stored(saved.id)?.model ?? {};
    const hasText = this.write({ ...saved, model: { ...saved.model, files, data } });
    this.held.set(saved.id, { ...saved, over: this.stored(saved.id)?.revision });
    return { ...saved, kept: hasText ? "text" : "nothing" };
  }

  remove(id: string): void {
    this.held.delete(id);
    this.store?.removeItem(PREFIX + id);
  }

  /** A record that is damaged, or from a later version, is passed over and left as it is. */
  private stored(id: string): Saved | undefined {
    try {
      const { version, revision, time, model } = asRecord(JSON.parse(this.store?.getItem(PREFIX + id) ?? ""));
      return version === 1
        ? { id, revision: String(revision), time: Number(time) || 0, model: unpack(model) }
        : undefined;
    } catch {
      return undefined;
    }
  }

  private write({ id, revision, time, model }: Saved): boolean {
    try {
      this.store?.setItem(PREFIX + id, JSON.stringify({ version: 1, revision, time, model: pack(model) }));
      return this.store !== undefined;
    } catch {
      return false;
    }
  }
}
