// What becomes of a file that is dropped on the page.

import type { NamedFile, Outline } from "../engine/protocol";
import { arenaOf } from "./fight";
import { type Model, withEntry } from "./model";

/** As on the command line. */
export const MOST_FILE_BYTES = 64 << 20;

export function isRulesFile(name: string): boolean {
  return /\.(odds|anydice)$/i.test(name);
}

/** The paths that the rules load, whether or not they compile. */
export function pathsOf(model: Model, outlines: readonly Outline[]): string[] {
  const written = [...model.text.matchAll(/^[^#\n]*\bload\(\s*[^,()]+,\s*"([^"{\\]+)"/gm)].map(
    ([, path]) => path ?? "",
  );
  return [
    ...new Set([
      ...outlines.flatMap(({ missing, tables }) => [...missing, ...tables.map(({ name }) => name)]),
      ...written,
    ]),
  ];
}

/** The path that a file is plainly meant for: a browser only knows its name, and not its folder. */
export function pathFor(model: Model, paths: readonly string[], name: string): string | undefined {
  const isNamed = (path: string): boolean => path.split(/[\\/]/).at(-1)?.toLowerCase() === name.toLowerCase();
  return paths.find((path) => model.data.get(path) === name) ?? paths.find(isNamed);
}

/** The file that `path` names is kept, so that removing its stand-in brings it back. */
export function withFile(model: Model, file: NamedFile, path: string, outline?: Outline): Model {
  const name = isRulesFile(file.name) ? path : file.name;
  const before = model.data.get(path) ?? path;
  const arena = outline && arenaOf(outline);
  const isNewCatalogue = arena?.table?.name === path && before !== name;
  return {
    ...model,
    files: [...model.files.filter((each) => each.name !== name), { ...file, name }],
    data: withEntry(model.data, path, name === path ? undefined : name),
    knobs: isNewCatalogue ? withEntry(model.knobs, arena.knob.name, "") : model.knobs,
  };
}

export function withoutFile(model: Model, name: string): Partial<Model> {
  return {
    files: model.files.filter((file) => file.name !== name),
    data: new Map([...model.data].filter(([, standIn]) => standIn !== name)),
  };
}

/** Lines that load a sheet, to start from. */
export function loadingLines(name: string): string {
  const path = name.replace(/["\\{]/g, "\\$&");
  return `# Add a field for each column that the rules need, such as \`hit_points: Int\` or \`damage: Dice\`.
struct Row { name: Text }
let rows = load(Row, "${path}")
output rows.size() as "rows"
`;
}
