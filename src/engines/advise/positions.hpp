#pragma once

// The solved positions as a designer sees them: by the names of the rules' own variables.

#include <functional>
#include <string>

#include "engines/advise/afterwards.hpp"
#include "engines/solve/best_play.hpp"

namespace oddsworth::advise {

using solve::Perfect;
using solve::Verdict;

struct Variable {
  std::string name;
  const ir::Type* type = nullptr;
  std::size_t input = 0;  ///< Its place among the policy's inputs.
  /// As in `compiler::Term`, since the variables of an `Annotation` may be expressions.
  std::string denial{};
  bool isTight = true;
  const ir::Oracle* standIn = nullptr;  ///< If its positions each stand for all that are alike.
};

/// Something that matters in a position, but that no variable holds: the dice that a loop has yet to go
/// through.
struct Unnamed {
  std::string name;
  std::size_t input = 0;
  const ir::Type* type = nullptr;  ///< Mostly unknown.
  bool isPool = false;
};

/// One `choose` of the program. A function that is called from two places has two.
struct Choice {
  std::uint32_t mark = 0;  ///< If the game was solved.
  ir::Label label = 0;
  const ir::ChoiceSite* site = nullptr;
  std::vector<Kind> kinds;          ///< Of the policy's inputs.
  std::vector<Variable> variables;  ///< In the order that the rules introduce them.
  std::vector<Unnamed> unnamed;
  bool optionsVary = false;
  std::string pickName;                       ///< The variable that is given the pick.
  std::vector<Afterwards::Reading> readings;  ///< Only in an `Annotation`.
  std::string place;                          ///< "line 4, from line 9", if another choice has the same name.
  std::vector<std::size_t> spent;  ///< Inputs that mattered when a subgame began, and no longer do.

  const Variable* find(const std::string& name) const;
  /// "total == 18, banked == [40, 62]", and then the rest.
  std::string describe(const Slot* inputs) const;
  /// All that tells a position from others, but for the variables.
  std::string describeRest(const Slot* inputs) const;
};

/// Those of the `inputs` that are `live` become its variables. The node may also be a `See`, and has then no
/// site.
Choice choiceOf(const ir::Program& program, const ir::Node& node, const ir::Ids& inputs, ir::Ids live);
std::vector<Choice> choicesOf(const solve::BestPlay& best);
std::vector<std::vector<const Choice*>> groupedByName(const std::vector<Choice>& choices);
std::uint64_t hashOf(const ir::Type& type, const Slot* slots);

inline const List& optionsIn(const Slot* inputs) { return *toList(inputs[0]); }
inline bool wantsMost(const Slot* inputs) { return inputs[1] == 1; }
/// How much worse than the pick an option is for the player who chooses; 0 if only rounding parts them.
double regretOf(const Verdict& verdict, std::size_t option, bool wantsMost);

struct Browsing {
  /// Is told each time that the inputs from `first` up to `end` are filled in, and may pass them over.
  std::function<bool(const Slot* inputs, std::size_t first, std::size_t end)> keeps;
  std::size_t stride = 1;     ///< Takes only one in so many positions of the whole play's subgame.
  bool skipsRepeats = false;  ///< Positions that differ only in what is spent count as one.
};

/// Keeps the positions in which `--at`'s conditions hold. Nothing if they name a variable that the choice
/// lacks.
std::optional<Browsing> browsingWhere(const ir::Rules& rules, const Choice& choice,
                                      std::string_view conditions);

/// Visits a choice's positions until the visitor returns false.
void browse(const Perfect& perfect, const Choice& choice, const Browsing& browsing, const Budget& budget,
            const std::function<bool(const Slot* inputs, const Verdict& verdict)>& visit);

}  // namespace oddsworth::advise
