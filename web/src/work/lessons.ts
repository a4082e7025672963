// The first page, and the short guide. The tests run every one of these.

import { newModel } from "./model";

export const FIRST_STEPS = newModel({
  name: "First steps",
  text: `# Change anything. The odds follow as you type.
output 3d6
output 4d6kh3 as "best 3 of 4d6"

# A knob is a number with a slider.
knob armor = 14 in 10..20
knob bonus = 5 in 0..10

# Write a rule as it happens at the table.
let attack = d20 + bonus
output attack >= armor as "the attack hits"
output attack >= armor + 5 as "it hits hard"
`,
});

export interface Lesson {
  title: string;
  /** With code between backticks. */
  says: string;
  text: string;
  tab?: string;
}

export const LESSONS: readonly Lesson[] = [
  {
    title: "Roll dice",
    says: "`kh` keeps the highest, `!` explodes and `r` rerolls.",
    text: 'output 2d20kh as "advantage"\noutput 3d6! as "exploding"\noutput 3d6r1 as "reroll ones"\n',
  },
  {
    title: "Name a roll",
    says: "Dice roll where they stand, and a name holds the result.",
    text: 'let x = d6\noutput x + x as "one roll, doubled"\noutput d6 + d6 as "two rolls"\n',
  },
  {
    title: "Count successes",
    says: "A `knob` gets a slider, and can be swept and tuned.",
    text: 'knob dice = 5 in 1..10\nlet roll = (dice)d10\noutput roll.count(>= 8) as "successes"\n',
  },
  {
    title: "Read a table",
    says: "`match` turns a number into a result.",
    text: 'output match 2d6 + 1 {\n  ..6 => "Miss", 7..9 => "Mixed", 10.. => "Hit"\n} as "move"\n',
  },
  {
    title: "Draw cards",
    says: "A `pool` is a deck, a hand or a bag.",
    text: 'var deck = pool{"land": 24, "spell": 36}\nlet hand = deck.draw(7)\noutput hand.count("land") as "lands"\n',
  },
  {
    title: "Play it out",
    says: "A `var` changes, and `while` repeats.",
    text: "var hp = 30; var turns = 0\nwhile hp > 0 { hp -= 2d6; turns += 1 }\noutput turns\n",
  },
  {
    title: "Make a choice",
    says: "`choose` is a decision. Best play finds the right one.",
    text: 'var face = d6\nif choose(name: "reroll") { face = d6 }\nmaximize face\n',
    tab: "solve",
  },
  {
    title: "State a target",
    says: "Check holds the rules to each `expect` line.",
    text: 'knob bonus = 5 in 0..8\noutput d20 + bonus >= 15 as "hits"\nexpect "hits" in 60%..70%\n',
    tab: "check",
  },
];
