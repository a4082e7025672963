#pragma once

// The values that a question gives the knobs: one each, or several to try.

#include <string>
#include <vector>

#include "ir/core/program.hpp"
#include "oddsworth/options.hpp"

namespace oddsworth::odds {

/// The knob's place in `Rules::knobs`. Throws `Error` if there is none.
std::size_t findKnob(const ir::Rules& rules, const std::string& name);

/// Every knob as the rules have it, apart from those in `set`. Lists are kept in `interner`.
ir::KnobValues setKnobs(const ir::Program& program, const std::vector<KnobText>& set, Interner& interner);

std::vector<Setting> describeKnobs(const ir::Rules& rules, const ir::KnobValues& knobs);

/// The values that a question tries for a knob that it varies.
struct Axis {
  std::size_t knob = 0;
  std::vector<std::vector<Slot>> values;
  bool isOfItems = false;  ///< The knob is a list, and each of its items takes these values.
};

bool isNamed(const std::vector<KnobText>& given, const std::string& knob);

/// A question that does not vary a list item by item needs every whole list that those items make.
enum class Lists : bool { Whole, ByItem };

/// What `--vary` asks for. Lists are kept in `interner`. Throws `Error`.
std::vector<Axis> namedAxes(const ir::Program& program, const std::vector<KnobText>& vary,
                            const Options& options, Interner& interner, Lists lists = Lists::Whole);

/// The knobs that are the designer's to balance: those with a range that are not set, apart from Texts,
/// which name a scenario, and the switches of bundled modules.
std::vector<KnobText> knobsToExplore(const ir::Rules& rules, const Options& options,
                                     Lists lists = Lists::Whole);

}  // namespace oddsworth::odds
