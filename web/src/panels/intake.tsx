// Taking in files, by dropping or by picking.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { textOf } from "../engine/opened";
import type { Engine, NamedFile } from "../engine/protocol";
import type { Study } from "../questions/study";
import { Dialog, Option } from "../ui/controls";
import { Icon } from "../ui/icons";
import type { Desk } from "../work/desk";
import { isRulesFile, loadingLines, MOST_FILE_BYTES, pathFor, pathsOf, withFile } from "../work/files";
import { arenaOf } from "../work/fight";
import { modelOf, newModel, rulesOf } from "../work/model";

const RULE_SETS = [
  ["fifth-edition", "A fifth-edition fight", "Columns: name, armor class, hit points, attack bonus, damage, attacks"],
  ["fallout", "A Fallout fight", "Columns as in that example's fallout-creatures.csv"],
] as const;

export interface Intake {
  /** Opens the browser's file picker. With `path`, the file stands in for that one. */
  pick(path?: string): void;
  view: VNode;
}

export function useIntake(engine: Engine, desk: Desk, study: Study): Intake {
  const input = useRef<HTMLInputElement>(null);
  const wanted = useRef<string | undefined>(undefined);
  const [isOver, setIsOver] = useState(false);
  const [undecided, setUndecided] = useState<NamedFile | undefined>(undefined);
  const { sound, latest } = study.reading;
  const paths = (): string[] => pathsOf(desk.model, [latest, sound]);

  const openRules = ({ name, content }: NamedFile, files: NamedFile[] = []): void =>
    desk.open(modelOf({ name, text: typeof content === "string" ? content : textOf(content), files }));

  const take = async (picked: File[], path?: string): Promise<void> => {
    const files = [];
    for (const file of picked) {
      if (file.size > MOST_FILE_BYTES) return desk.say(`${file.name} is over 64 MB, which is too large to load.`);
      const bytes = await file.arrayBuffer().catch(() => undefined);
      if (!bytes) return desk.say(`${file.name} could not be read. If it is a folder, drop the files in it.`);
      files.push({ name: file.name, content: new Uint8Array(bytes) });
    }
    const place = (file: NamedFile): string | undefined => path ?? pathFor(desk.model, paths(), file.name);
    const main = files.find((file) => isRulesFile(file.name) && place(file) === undefined);
    if (main)
      return openRules(
        main,
        files.filter((file) => file !== main),
      );
    for (const file of files) {
      const target =
        place(file) ?? (files.length > 1 ? file.name : latest.missing.length === 1 ? latest.missing[0] : undefined);
      if (target === undefined) setUndecided(file);
      else desk.change(withFile(desk.model, file, target, sound));
    }
  };
  const latestTake = useRef(take);
  latestTake.current = take;

  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setIsOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") void latestTake.current([...event.dataTransfer.files]);
    };
    const types = ["dragover", "dragleave", "drop"] as const;
    for (const type of types) addEventListener(type, onDrag);
    return () => types.forEach((type) => removeEventListener(type, onDrag));
  }, []);

  const startFight = async (example: string, file: NamedFile): Promise<void> => {
    const model = await desk.example(example);
    const reply = await engine.outline(rulesOf(model));
    const table = reply.status === "done" ? arenaOf(reply.value)?.table : undefined;
    if (reply.status !== "done" || !table) return desk.say("The fight could not be set up. Try again.");
    const fields = new Map([["rules", "hidden"]]);
    desk.open({ ...withFile(model, file, table.name, reply.value), name: file.name.replace(/\.\w+$/, ""), fields });
  };

  const choices = (file: NamedFile): VNode => {
    const choose = (act: () => unknown) => (): void => {
      setUndecided(undefined);
      act();
    };
    const text = loadingLines(file.name);
    return (
      <Dialog title={`What is ${file.name} for?`} onClose={() => setUndecided(undefined)}>
        <div class="options">
          {/\.txt$/i.test(file.name) && (
            <Option
              icon="die"
              title="Rules to open"
              says="As a model of its own"
              onClick={choose(() => openRules(file))}
            />
          )}
          {paths()
            .filter((path) => !isRulesFile(path))
            .map((path) => (
              <Option
                icon="sheet"
                title={`In place of ${path}`}
                says="In the rules that are open"
                onClick={choose(() => desk.change(withFile(desk.model, file, path, sound)))}
              />
            ))}
          {RULE_SETS.map(([example, title, says]) => (
            <Option icon="swords" title={title} says={says} onClick={choose(() => startFight(example, file))} />
          ))}
          <Option
            icon="plus"
            title="The rules that are open"
            says="Keeps it beside them, for a load line"
            onClick={choose(() => desk.change(withFile(desk.model, file, file.name)))}
          />
          <Option
            icon="die"
            title="New rules of my own"
            says="Starts a model that loads it"
            onClick={choose(() => desk.open(newModel({ text, files: [file] })))}
          />
        </div>
      </Dialog>
    );
  };

  const onPicked = (): void => {
    const element = input.current;
    if (!element) return;
    void take([...(element.files ?? [])].slice(0, wanted.current ? 1 : undefined), wanted.current);
    [element.value, wanted.current] = ["", undefined];
  };
  return {
    pick(path) {
      wanted.current = path;
      input.current?.click();
    },
    view: (
      <>
        <input type="file" hidden multiple ref={input} onChange={onPicked} />
        {isOver && (
          <div class="drop">
            <Icon name="sheet" /> Drop a spreadsheet, or a file of rules
          </div>
        )}
        {undecided && choices(undecided)}
      </>
    ),
  };
}
