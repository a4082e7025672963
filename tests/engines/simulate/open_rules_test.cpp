// Rules that are compiled once for many settings play as those compiled for each setting do.

#include <set>

#include "engines/simulate/compiled_rules.hpp"
#include "sampling.hpp"

namespace oddsworth::simulate::test {
namespace {

// The figures or the error, at each value of the first knob.
void expectAlike(const std::string& text) {
  const Model model(text);
  const Options options{.plays = 300, .threads = 2, .maxSteps = 20'000};
  const BudgetInForce budget(options);
  const OpenRules open(model.program, model.knobs, {0}, options, budget, Streams::ByRoll);
  const std::vector<std::vector<Slot>>& values = model.program.rules->knobs.at(0).range;
  std::set<std::string> answers;
  for (const std::vector<Slot>& value : values) {
    ir::KnobValues knobs = model.knobs;
    knobs[0] = value;
    const auto answerOf = [&](const auto&... given) -> std::string {
      try {
        CompiledRules compiled(given...);
        return spell(sample(compiled));
      } catch (const Error& error) {
        return fmt::format("line {}: {}", error.diagnostics()[0].line, error.what());
      }
    };
    const std::string expected = answerOf(model.program, knobs, options, budget, Streams::ByRoll);
    EXPECT_EQ(answerOf(open, knobs, options), expected) << text;
    answers.insert(expected);
  }
  EXPECT_GT(answers.size(), 1U) << text;
}

TEST(OpenRules, PlayADuel) { expectAlike(duel); }

TEST(OpenRules, ReadTextsAndTablesBeforeThePlay) {
  expectAlike(R"(knob foes = "rat" in ["rat", "ogre, rat", "rat, rat, ogre", "wolf", ""]
knob bonus = 2
struct Foe { name: Text, damage: Dice }
let all = [Foe(name: "rat", damage: d4), Foe(name: "ogre", damage: 2d6 + bonus)]
var met: [Foe] = []
fn meet() {
  let found = foes.split(",").map(name => all.named(name.trim()))
  for foe in found { if d6 > 1 { met.add(foe) } }
}
meet()
for foe in met { output roll(foe.damage) as "{foe.name}" }
output met.size()
)");
}

TEST(OpenRules, FailOnlyWhereAPlayWould) {
  for (const char* rest : {
           "assert n != 1, \"not one\"\noutput d6 + 6 // n",
           "output d6 + n\nif d6 > 0 { return }\noutput 6 // n",
           "if n == 0 { return }\noutput d6 + 6 // n",
           "output d6 + n\nif d6 == 7 { output 6 // n }",
           "var x = n\nwhile x != 2 { x += 1 }\noutput d6 + n",
           "var x = 0\nwhile x < 3 { x += n * d2 }\noutput 6 // n",
           "output (n)d6 + 6 // (d20 - n)",
       }) {
    expectAlike(std::string("knob n = 2 in 0..3\n") + rest);
  }
}

}  // namespace
}  // namespace oddsworth::simulate::test
