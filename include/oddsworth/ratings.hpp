#pragma once

// The question and the answer of `Model::rate`.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oddsworth/balance.hpp"

namespace oddsworth {

/// What is left empty is found from the rules.
struct RateOptions {
  std::vector<KnobText> vary{};      ///< The one or two knobs that name rows, perhaps with the rows to rate.
  std::optional<Measure> measure{};  ///< That the first of two rows wins, or how good a lone row is.
  std::string level{};               ///< The column that holds each row's stated level.
  std::string unit{};                ///< The row that counts as 1 on the scale of `Points`.
};

struct Ratings {
  enum class Scale {
    Points,  ///< So many of one row are an even fight for so many of another when their points are equal.
    Elo,     ///< From duels. A lead of 400 is odds of ten to one.
    Measure  ///< The measure's own value.
  };

  struct Rating {
    /// A row that won or lost every contest with the others may lie any way beyond its rating.
    enum class Bound { None, AtLeast, AtMost };

    std::string name;
    Estimate rating;
    std::optional<double> low{};  ///< Of the 95% interval. A bound has only one end.
    std::optional<double> high{};
    Bound bound = Bound::None;
    std::uint64_t rivals = 0;
    /// Rivals that it beat, or that beat it, at every count that was tried and far beyond what the ratings
    /// say.
    std::uint64_t outclasses = 0;
    std::uint64_t outclassedBy = 0;
    std::optional<double> level{};       ///< As the table states it.
    std::optional<double> fightsLike{};  ///< The level that goes with its rating among the others.
    bool isOff = false;                  ///< Those two differ by more than luck or the table's usual scatter.
  };

  struct Unrated {
    std::string name;
    Diagnostic why;
  };

  Report report;  ///< Its one result has no outputs, and `swept` are the knobs that named the rows.
  Scale scale = Scale::Points;
  std::string measure{};
  std::string unit{};
  std::vector<Rating> ratings{};  ///< Highest first.
  std::vector<Unrated> unrated{};
  std::uint64_t pairs = 0;
  /// How far one pair typically is from what its ratings say, beyond luck: a factor, or a gap in Elo.
  std::optional<double> misfit{};
  std::string levelColumn{};
  std::optional<double> correlation{};  ///< Spearman's, of the ratings with the stated levels.
};

std::string render(const Ratings& ratings, const Style& style = {});

}  // namespace oddsworth
