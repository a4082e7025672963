#pragma once

// Who is to be rated, and how the rules are set for a contest among them.

#include "oddsworth/ratings.hpp"
#include "questions/rating/tables.hpp"
#include "support/base/budget.hpp"

namespace oddsworth::rating {

constexpr std::size_t mostRows = 2000;

/// So many of one row.
struct Team {
  std::size_t row = 0;
  int count = 1;
};

class Field {
 public:
  /// Needs a deep stack. Throws `Error` for rules that fit none of the three shapes.
  Field(const ir::Program& program, const std::vector<Table>& tables, const RateOptions& wanted,
        const Options& options, const Budget& budget);

  /// The knobs for a contest. A lone row is given as both. Lists are kept in `interner`.
  ir::KnobValues setting(Team first, Team second, Interner& interner) const;
  /// The measure when this row comes first, whose name may be part of its label.
  Measure measureFor(std::size_t row) const;

  Ratings::Scale scale = Ratings::Scale::Points;
  std::vector<std::string> names;
  std::vector<std::size_t> knobs;
  ir::KnobValues base;
  Measure measure;
  std::vector<Diagnostic> notes;

 private:
  struct Namer {
    std::size_t knob = 0;
    std::vector<std::string> names;
    bool namesRows = false;  ///< Of a table, and not just some options.
  };

  bool findFight(const RateOptions& wanted, const Options& options, const Budget& budget);
  void findNamers(const RateOptions& wanted, const Options& options);
  Namer namerOf(std::size_t knob, const std::vector<std::vector<Slot>>& values);
  void findWin(const Budget& budget);
  void putWinnerFirst();
  void followTheKit(const Budget& budget);
  void findWorth();
  void adopt(const ir::OutputSite& site);

  const ir::Program& program_;
  const ir::Rules& rules_;
  const std::vector<Table>& tables_;
  Interner interner_;
  std::string contest_;              ///< As `rate_by` gave it.
  std::vector<std::string> pieces_;  ///< Of the measure's label, if a row's name goes between them.
};

}  // namespace oddsworth::rating
