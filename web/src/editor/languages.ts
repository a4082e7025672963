// Highlighting. It only looks at words and marks, so it is right even while the rules are half typed.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
  syntaxTree,
} from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Dialect } from "../engine/protocol";

export const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const NAME_HERE = new RegExp(`^${NAME.source}`, "u");
const NUMBER = /^\d[\d_]*(\.\d+)?(e[-+]?\d+)?%?/;
const DICE = /^\d*[dD](?:(?:\d+|%|F)(?:(?:kh|kl|dh|dl)\d*|(?:!!?(?!=)|ro?)(?:[<>]=?)?\d*)*(?![\p{L}\p{N}_])|(?=[({]))/u;
const FORMAT = /^:[<>^]?\+?\d*,?(\.\d+f?)?%?(?=\})/;
const ROLLER_DICE = /^\d*[dD](?:\d+|[%Ffc])[a-z\d!<>=]*/;
const KEYWORDS =
  /^(and|as|assert|break|continue|else|enum|expect|fn|for|if|in|inout|knob|let|log|loop|match|maximize|minimize|not|or|output|return|struct|use|var|while)$/;
const ANYDICE_KEYWORDS = /^(output|named|function|result|if|else|loop|over|set|to)$/;

/** For each text that is open, how many braces are open inside it; 0 means in the text itself. */
interface Nesting {
  texts: number[];
}

function inText(stream: StringStream, { texts }: Nesting): string {
  if (stream.eat('"')) texts.pop();
  else if (stream.eat("{")) texts[texts.length - 1] = 1;
  else if (!stream.match(/^([^"{\\]|\\.)+/)) stream.next();
  return "string";
}

function ruleToken(stream: StringStream, state: Nesting): string | null {
  const { texts } = state;
  if (stream.sol()) texts.length = 0;
  const braces = texts.at(-1);
  if (braces === 0) return inText(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.eat('"')) return texts.push(0) ? "string" : null;
  if (braces === 1 && stream.match(FORMAT)) return "string";
  if (stream.match(DICE)) return "unit";
  if (stream.match(NUMBER)) return "number";
  if (stream.match(NAME_HERE)) {
    const word = stream.current();
    const before = stream.string.slice(0, stream.start);
    // Elsewhere, each of these words is a name like any other.
    const isStep = word === "step" && /\.\.\s*\S+\s+$/.test(before);
    const isBy = word === "by" && /\b(m(ax|in)imize|output)\s.*[\w%)\]"]\s+$|:\s*\[.*\]\s+$/.test(before);
    const isExtends = word === "extends" && /\bstruct\s+\S+\s+$/.test(before);
    const isRolled = word === "rolled" && /^ +[\p{L}_][\p{L}\p{N}_]*:/u.test(stream.string.slice(stream.pos));
    if (isStep || isBy || isExtends || isRolled || KEYWORDS.test(word)) return "keyword";
    if (word === "true" || word === "false" || word === "none") return "number";
    return /^\p{Lu}/u.test(word) ? "typeName" : stream.peek() === "(" ? "labelName" : null;
  }
  const mark = stream.next();
  if (braces !== undefined && (mark === "{" || mark === "}"))
    texts[texts.length - 1] = braces + (mark === "{" ? 1 : -1);
  return texts.at(-1) === 0 ? "string" : null;
}

const rules = StreamLanguage.define<Nesting>({
  startState: () => ({ texts: [] }),
  copyState: ({ texts }) => ({ texts: [...texts] }),
  token: ruleToken,
  languageData: { commentTokens: { line: "#" } },
});

const anydice = StreamLanguage.define<{ inComment: boolean }>({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (stream.eat("\\")) {
      state.inComment = !state.inComment;
      return "comment";
    }
    if (state.inComment) return stream.match(/^[^\\]+/) ? "comment" : null;
    if (stream.match(/^"[^"]*"?/)) return "string";
    if (stream.match(/^\d*d(\d+|(?![a-z]))/)) return "unit";
    if (stream.match(/^\d+/)) return "number";
    if (stream.match(/^[A-Z_]+/)) return "typeName";
    if (stream.match(/^[a-z]+/)) return ANYDICE_KEYWORDS.test(stream.current()) ? "keyword" : "labelName";
    stream.next();
    return null;
  },
  languageData: { commentTokens: { block: { open: "\\", close: "\\" } } },
});

const roller = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.sol() && stream.match(/^[/!]\w+/)) return "keyword";
    if (stream.match(ROLLER_DICE)) return "unit";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^([@?]\{[^}]*\}|@[\w.]+)/)) return "typeName";
    if (!stream.match(NAME_HERE)) stream.next();
    return null;
  },
});

export function languageFor(dialect: Dialect): Extension {
  return dialect === "auto" ? rules : dialect === "anydice" ? anydice : roller;
}

export function isProse(state: EditorState, at: number, side: -1 | 1): boolean {
  return ["comment", "string"].includes(syntaxTree(state).resolveInner(at, side).name);
}

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, class: "code-comment" },
    { tag: tags.keyword, class: "code-keyword" },
    { tag: tags.unit, class: "code-dice" },
    { tag: tags.number, class: "code-number" },
    { tag: tags.string, class: "code-text" },
    { tag: tags.typeName, class: "code-type" },
    { tag: tags.labelName, class: "code-call" },
  ]),
);
