// The model that is open: where it came from, and keeping it saved.

import { openedRules } from "../engine/opened";
import type { Engine } from "../engine/protocol";
import { LinkError, readFragment } from "./link";
import { exampleModel, type Model, modelOf, newModel, withEntry } from "./model";
import { recall, remember, storage } from "./preferences";
import { idOfKey, type Receipt, type Saved, Shelf } from "./shelf";
import { FIRST_STEPS } from "./lessons";

const SAVE_AFTER_MS = 250;

const WARNINGS: Record<Receipt["kept"], string | undefined> = {
  all: undefined,
  copy: "This model was changed in another tab, so your version is saved beside it as a copy.",
  text: "This browser has no room for the new sheet. The rules are saved, but add the sheet again after a reload.",
  nothing: "This browser's storage is full or switched off, so your changes are not saved. Download the rules.",
};

export class Desk {
  readonly shelf = new Shelf(storage("localStorage"));
  model: Model = newModel();
  /** Counts the models opened, so that what belongs to the last one can be put away. 0 before the first. */
  opening = 0;
  notice: string | undefined;
  /** Undefined for a link or an example that has not been changed, and so is not worth a place on the shelf. */
  saved: (Saved & Partial<Receipt>) | undefined;
  onChange: () => void = () => undefined;
  private timer: number | undefined;

  constructor(private readonly engine: Engine) {}

  async start(): Promise<void> {
    addEventListener("hashchange", () => void this.followLink());
    addEventListener("storage", (event) => this.followOtherTab(idOfKey(event.key)));
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("pagehide", () => this.flush());
    addEventListener("beforeunload", (event) => {
      this.flush();
      if (this.shelf.holdsUnsaved) event.preventDefault();
    });

    const given = await openedRules();
    if (given) return this.show(modelOf(given));
    await this.followLink();
    if (this.opening > 0) return;
    const last = this.shelf.find(recall("open", "sessionStorage") ?? "") ?? this.shelf.list()[0];
    this.show(last?.model ?? FIRST_STEPS, last);
  }

  /** With `isLooking`, the change is only in what is shown, which is no reason to start saving an example. */
  change(parts: Partial<Model>, isLooking = false): void {
    this.model = { ...this.model, ...parts };
    if (this.saved) this.timer ??= window.setTimeout(() => this.flush(), SAVE_AFTER_MS);
    // The first save cannot wait, since until then a reload would open the link again.
    else if (!isLooking) this.save();
    this.onChange();
  }

  /** Puts the present model away first. One that is not from the shelf is saved at once, unless it has a `fragment`. */
  open(model: Model, from: { saved?: Saved; fragment?: string } = {}): void {
    this.notice = undefined;
    this.show(model, from.saved);
    this.setAddress(from.fragment);
    if (!from.saved && from.fragment === undefined) this.save();
  }

  remove(id: string): void {
    this.flush();
    this.shelf.remove(id);
    if (this.saved?.id === id) {
      const next = this.shelf.list()[0];
      this.show(next?.model ?? FIRST_STEPS, next);
    }
    this.onChange();
  }

  say(notice: string | undefined): void {
    this.notice = notice;
    this.onChange();
  }

  flush(): void {
    if (this.timer !== undefined) this.save();
  }

  private save(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const receipt = this.shelf.save(this.model, this.saved);
    const before = this.saved?.kept ?? "all";
    if (receipt.kept !== before && (receipt.kept !== "all" || before !== "copy")) this.notice = WARNINGS[receipt.kept];
    // From now on a reload must bring back the changes, and not the link that they started from.
    if (!this.saved) this.setAddress();
    this.saved = receipt;
    this.model = receipt.model;
    remember("open", receipt.id, "sessionStorage");
    this.onChange();
  }

  private show(model: Model, saved?: Saved): void {
    this.flush();
    this.model = model;
    this.saved = saved;
    this.opening++;
    if (saved) remember("open", saved.id, "sessionStorage");
    this.onChange();
  }

  private setAddress(fragment = ""): void {
    history.replaceState(null, "", location.pathname + fragment);
  }

  private async followLink(): Promise<void> {
    const fragment = location.hash;
    try {
      const link = await readFragment(fragment);
      if (link) this.open("model" in link ? link.model : await this.example(link.example), { fragment });
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      this.setAddress();
      this.say(`${error.message} Your own work is as you left it.`);
    }
  }

  async example(name: string): Promise<Model> {
    const examples = await this.engine.examples();
    const example = examples.status === "done" ? examples.value.find((each) => each.name === name) : undefined;
    if (!example) throw new LinkError(`There is no example called “${name.slice(0, 60)}”.`);
    return exampleModel(example);
  }

  /** Takes up the other tab's changes, unless there are some here too. Then the next save makes a copy. */
  private followOtherTab(id: string | undefined): void {
    const isClean = this.timer === undefined && this.saved?.kept !== "text" && this.saved?.kept !== "nothing";
    if (id !== undefined && id === this.saved?.id && isClean) {
      const theirs = this.shelf.find(id);
      if (theirs) {
        this.model = { ...theirs.model, fields: withEntry(theirs.model.fields, "tab", this.model.fields.get("tab")) };
        this.saved = theirs;
      }
    }
    this.onChange();
  }
}
