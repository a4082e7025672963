#pragma once

// A solved game put into words. Each of these throws `Error` when cancelled or out of time.

#include "engines/solve/best_play.hpp"
#include "oddsworth/strategy.hpp"

namespace oddsworth::advise {

/// Fills in the rules, their losses and the mistakes. For a game that was estimated, the rules and their
/// gains. Each figure comes from playing the rules as they are worded.
void summarise(const solve::BestPlay& best, const Options& options, const Budget& budget, Strategy& strategy);

/// For each choice, by name.
std::vector<ChoiceFacts> factsOf(const solve::BestPlay& best, const Budget& budget);

/// Throws `Error` if the conditions cannot be read, or name something that the rules do not. Returns what
/// must be left as it is written, for them to be tested.
solve::Spared checkConditions(const ir::Rules& rules, std::string_view conditions);
/// Fills in the advice for the positions in which the conditions hold. Throws `Error` if there are none.
void adviseAt(const solve::BestPlay& best, std::string_view conditions, const Budget& budget,
              Strategy& strategy, std::vector<Diagnostic>& notes);

/// Of the positions in which the conditions hold. A choice whose pick follows no few variables has none.
std::vector<StrategyMap> mapsOf(const solve::BestPlay& best, std::string_view conditions,
                                const Budget& budget);

/// Every position with more than one option, as CSV.
void writeTable(const solve::BestPlay& best, const Budget& budget,
                const std::function<void(std::string_view)>& write);

/// For a game with `capped` variables.
std::string wordsForThresholds(const solve::BestPlay& best);

}  // namespace oddsworth::advise
