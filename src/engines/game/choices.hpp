#pragma once

// The rules with their choices still open, and the ways to settle them.

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ir/core/edit.hpp"
#include "ir/passes/passes.hpp"

namespace oddsworth::game {

using namespace passes;  // NOLINT(google-build-using-namespace): much of this folder is passes.

/// Thrown when best play cannot be worked out, though every play follows the rules.
struct OutOfReach {
  Diagnostic why;
  bool isInfinite = false;  ///< No budget would be enough.
  bool isMemory = false;
};

inline bool isChoose(const Node& node) { return node.op == Op::Choose; }

/// For each `Choose`, the calls that tell it from others of the same line: ", from line 7".
using Trails = std::map<Label, std::string>;

/// The program for one setting of the knobs, with every `Choose` and `Goal` in its first function and every
/// roll where it was written. A `Choose` or a `See` is known from here on by its label. The lists with the
/// `spared` names stay whole in its positions. Throws `Error`.
Program withChoices(const Program& program, const ir::KnobValues& knobs, Events events,
                    Trails* trails = nullptr, const std::set<std::string>& spared = {});

/// "line 7", with the column too if one of the `others` is on that line.
std::string placeOf(const Sources& sources, Span span, const std::vector<Span>& others);

[[noreturn]] void refuseInsideARoll(const ir::Rules& rules, const Node& node);

/// Who keeps to the defaults. In a game of two sides, players after the second always do.
struct AsWritten {
  std::vector<bool> sites;  ///< By place in `Rules::choices`; may be short.
  bool first = false;
  bool second = false;
  /// In place of those two, for a game with any number of players: all but these are free.
  std::optional<std::set<Slot>> players{};

  bool holdsSite(std::size_t site) const { return (site < sites.size() && sites[site]) || (first && second); }
  bool holdsPlayer(Slot player) const {
    if (players) return players->contains(player);
    return player == 1 ? first : player != 2 || second;
  }
};

/// Writes the code that picks an option for a `Choose`, and returns its place in the list.
using Picker = std::function<Id(Builder& build, const Node& choice)>;

struct Settling {
  AsWritten asWritten;
  /// Whether a player whose number is only known during the play may be the third or later.
  bool othersPlay = true;
  /// Whether the picker may answer 0, for the default.
  bool mayDecline = false;
  /// Writes code that goes before each choice, whoever makes it.
  std::function<void(Builder& build, const Node& choice)> before{};
};

/// Replaces each `Choose` by the picker's code or by its default. No value changes its id.
void settleChoices(Function& function, const Settling& settling, const Picker& pick);

/// Whether the choice can ever be put to a player who is free to make it.
bool isOpen(const Function& function, const Node& choice, const AsWritten& asWritten);

/// Drops the outputs and events, and makes each `Goal` an `Earn`.
void dropRecords(Program& program);

/// The same, and drops all that only they needed. No value changes its id.
Program forTheGoal(Program program);

}  // namespace oddsworth::game
