// Runs the grammar on the TextMate engine of VS Code, and compares what it sees with what the lexer does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (...path) => readFileSync(join(root, ...path), "utf8");
const { languages, grammars } = JSON.parse(read("editors/vscode/package.json")).contributes;
const written = read("editors/vscode", grammars[0].path);

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(written),
}).loadGrammar(grammars[0].scopeName);

/** The innermost scope of each byte. */
function scopesOf(text) {
  const scopes = [];
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) {
      const bytes = Buffer.byteLength(line.slice(token.startIndex, token.endIndex));
      scopes.push(...Array(bytes).fill(token.scopes.at(-1)));
    }
    scopes.push("");
    state = ruleStack;
  }
  return scopes;
}

const scopesFor = {
  keyword: /^(keyword|storage|constant\.language)/,
  number: /^constant\.numeric/,
  dice: /^constant\.numeric\.dice/,
  text: /^(string|constant\.character\.escape|punctuation\.section\.embedded)/,
  format: /^constant\.other\.placeholder/,
  name: /^(variable|entity|keyword\.other\.(step|by)|storage\.modifier)/,
  other: /^(source|meta\.embedded|keyword\.operator|constant\.numeric\.dice)/,
};

test("all the rules in the project are highlighted as the lexer reads them", () => {
  const files = ["examples", "library", "tests/language/scripts"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true })
      .filter((name) => name.endsWith(".odds"))
      .map((name) => join(folder, name)),
  );
  const printed = execFileSync(process.env.ODDSWORTH_TOKENS, files, { cwd: root, encoding: "utf8", maxBuffer: 1e8 });
  const wrong = [];
  let compared = 0;
  for (const [file, ...tokens] of printed.trim().split("\n\n").map((block) => block.split("\n"))) {
    const bytes = Buffer.from(read(file));
    const scopes = scopesOf(read(file));
    let previous;
    for (const [kind, begin, end] of tokens.map((token) => token.split(" "))) {
      // The lexer calls the `F` of `4dF` a name.
      const wanted = scopesFor[previous === `dice ${begin}` && kind === "name" ? "dice" : kind];
      const scope = scopes.slice(begin, end).find((each) => !wanted.test(each));
      if (scope !== undefined) wrong.push(`${file}: the ${kind} \`${bytes.subarray(begin, end)}\` at ${begin} is ${scope}`);
      previous = `${kind} ${end}`;
      compared += 1;
    }
  }
  assert.deepEqual(wrong.slice(0, 20), []);
  assert.ok(compared > 10_000);
});

test("it has the lexer's keywords and no others", () => {
  const known = read("src/language/syntax/lexer.cpp").match(/keywords\{[^}]*\}/)[0].match(/(?<=")\w+(?="sv)/g);
  const listed = JSON.parse(written).repository.word.patterns.flatMap(
    ({ match }) => match.match(/^\\b\(\?:([a-z|]+)\)\\b$/)?.[1].split("|") ?? [],
  );
  assert.deepEqual(listed.sort(), known.sort());
});

test("a comment or an unfinished text ends with its line", () => {
  for (const first of ["# 2d6", '"open', '"open {x + {']) {
    assert.equal(scopesOf(`${first}\nlet`).at(-2), "storage.type.odds");
  }
  assert.equal(scopesOf("1 # 2d6").at(-2), "comment.line.number-sign.odds");
});

test("the extension's files fit together", () => {
  assert.equal(grammars[0].language, languages[0].id);
  assert.equal(JSON.parse(read("editors/vscode", languages[0].configuration)).comments.lineComment, "#");
});
