#pragma once

// The settings that `check` looks at, and what it finds in them.

#include <vector>

#include "questions/balance/prover.hpp"

namespace oddsworth::balance {

/// Settings that differ in one knob, whose values ascend if they are numbers.
struct Line {
  std::size_t knob = 0;
  Trials trials;
  bool isHome = false;     ///< The other knobs are as the rules have them.
  bool isThinned = false;  ///< Some of the knob's values were skipped.
  bool anyFailed = false;
};

struct Survey {
  const ir::Rules& rules;
  std::vector<std::size_t> varied;
  bool isJoint = false;
  Trial* home = nullptr;
  std::vector<Line> lines;  ///< Home lines first.
  Trials trials;            ///< Those that have an answer, from home outwards.
  std::vector<Measure> measures;
  bool isNarrowed = false;  ///< The measures were asked for, so nothing else counts.

  /// Of the knobs that were varied.
  std::vector<Setting> settingsAt(const Trial& trial) const { return trial.settingsOf(varied); }
  /// " at ac = 14", or nothing when no knob was varied.
  std::string placeOf(const Trial& trial) const;
  /// "ac = 14, hp = 30", as the rules are set.
  std::string wordsAtHome(const Knobs& knobs) const;
  /// ", at any setting of `ac`, with hp = 30": all that a proof has covered.
  std::string scopeOf(const Knobs& tried, const Knobs& fixed, std::string_view quantifier) const;
  int lineOfLabel(const std::string& label) const;
  /// False for a yes, a no or a name that the knobs alone decide, such as `level >= 5`, unless it was asked
  /// for.
  bool isOpenToChance(const Measure& measure) const;
};

/// 0 for a place in a bundled module.
inline int usersLine(const ir::Rules& rules, Span span) {
  return rules.sources.isUsers(span) ? rules.sources.line(span) : 0;
}

using Findings = std::vector<Finding>;

/// Dead knobs, saturated knobs and cliffs.
void findKnobFlaws(const Survey& survey, Prover& prover, Findings& findings);
/// Outcomes that cannot happen, and plays that do not end.
void findOutcomeFlaws(const Survey& survey, Prover& prover, Findings& findings);
/// Branches of `if` and `match` that no setting can reach.
void findDeadBranches(const ir::Program& program, const Survey& survey, Prover& prover,
                      const Options& options, const Budget& budget, Findings& findings);
/// False choices, useless options and weak defaults, as the options set the knobs. What stops it becomes a
/// note. A game that `looksTooLarge` gets only a brief try.
void findChoiceFlaws(const ir::Program& program, const Options& options, bool looksTooLarge,
                     const Budget& budget, Findings& findings, std::vector<Diagnostic>& notes);
/// Defaults that use what their chooser cannot know, at one setting.
void findPeekingDefaults(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                         const Budget& budget, Findings& findings);

}  // namespace oddsworth::balance
