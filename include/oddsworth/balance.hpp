#pragma once

// The answers to the questions of balance: `Model::tune`, `weights`, `compare` and `check`.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "oddsworth/measure.hpp"
#include "oddsworth/options.hpp"
#include "oddsworth/render.hpp"

namespace oddsworth {

/// A measure's value, or a change in it.
struct Estimate {
  double value = 0;
  double error = 0;  ///< Standard error, when sampled.
  bool isChance = false;
  bool isSampled = false;
  bool bounded = true;  ///< False when the tail that was cut could still move the value.
};

/// What a measure should be. The two ends are equal for a single value, and either may be open.
struct Target {
  /// The last two have no ends. For a curve, the measure is the distance from it, and the aim `Least`.
  enum class Aim { Range, Most, Least };

  Measure measure;
  std::optional<double> low;
  std::optional<double> high;
  bool isChance = false;
  int line = 0;  ///< Of the `expect` that set it, if one did.
  Aim aim = Aim::Range;
};

/// How a target stands at one setting.
struct Verdict {
  enum class Kind {
    Met,
    Close,    ///< Sampled, and too near an end of the range to tell on which side it lies.
    Nearest,  ///< The single value lies between two settings, and this is the nearer.
    Missed,
    Unsettled,  ///< The tail that was cut could still move the value, so it cannot be judged.
    Best,       ///< For `Most` and `Least`: it is sure that no setting does better.
    BestFound   ///< Likewise, but only among those tried, or as far as the plays can tell.
  };
  Target target;
  std::optional<Estimate> found;  ///< Nothing when no play gives the measure a value.
  Kind kind = Kind::Missed;
};

struct Tuning {
  struct Neighbour {
    std::vector<Setting> knobs;                  ///< Only those that were varied.
    std::vector<std::optional<Estimate>> found;  ///< For each target.
    bool isBest = false;
    bool isTied = false;  ///< For `Most` and `Least`: as good as the best, or too near to be told from it.
  };

  Report report;  ///< Its one result is the best setting, simulated anew if it is not exact.
  std::vector<Setting> best;
  std::vector<Verdict> verdicts;
  bool reached = false;               ///< No target is missed.
  std::vector<Neighbour> neighbours;  ///< The best setting is among them.
  std::uint64_t settingsTried = 0;
  std::uint64_t playsSpent = 0;  ///< On the search.
  /// How many settings there are. Nothing if a Real may take any value in its range.
  std::optional<double> settingsInAll;
  bool exhaustive = false;  ///< Every setting was tried.
  bool outOfReach =
      false;  ///< It was shown that no setting meets the targets, and not just that none was found.
  /// How many of the settings no `assert` on the knobs alone rules out, if they were counted.
  std::optional<double> settingsAllowed{};
  std::uint64_t ties = 0;  ///< Settings tried that are tied with the best, among `neighbours` or not.
  std::vector<std::string> idle{};    ///< Knobs that were varied, but can have no say in the measures.
  std::vector<std::string> sorted{};  ///< Lists whose order made no difference, and that were kept ascending.
  bool isLocalBest = false;           ///< No setting one step or one trade away does better.
};

/// Which of a sweep's results to keep, and in what order.
struct RowChoice {
  std::vector<Target> where;  ///< Each measure must be in its range.
  std::optional<Measure> sortBy;
  bool lowestFirst = false;
  std::optional<std::uint64_t> top;
};

/// The sweep with only those results, and its `shortlist` filled in. Throws `Error`.
Report chooseRows(Report sweep, const RowChoice& wanted);

struct WeightOptions {
  std::vector<KnobText> steps;  ///< The knobs to weigh, each with its step or no text. By default, all.
  std::string unit;             ///< The knob in which to price the others. By default, the cheapest number.
};

struct Weights {
  struct Weight {
    std::string knob;
    Value from;
    Value to;
    Estimate perStep;
    std::optional<Estimate> rate;  ///< How much more of `unit` does as much.
  };

  Report report;  ///< Its one result is the setting from which the steps are taken.
  Measure measure;
  Estimate start;
  std::vector<Weight> weights;
  std::string unit;  ///< Empty if no knob can serve as one.
};

struct Comparison {
  struct Difference {
    std::string label;
    std::array<std::optional<Estimate>, 2> sides;
    std::optional<Estimate> change;  ///< The second less the first, if both have a value.
    bool isReal = false;             ///< Too large for rounding, or for luck among so many differences.
  };

  Report report;  ///< A result for each side.
  std::array<std::string, 2> names;
  std::vector<Difference> differences;
};

struct Finding {
  enum class Kind {
    Expectation,
    DeadKnob,
    SaturatedKnob,
    Cliff,
    FalseChoice,
    UselessOption,
    WeakDefault,
    Impossible,
    Endless,
    PeekingDefault,
    AlwaysCountered,
    SeatAdvantage,
    AllLuck,
    DominantOption,
    RunawayLeader,
    RuleFault
  };
  /// What `Model::trace` needs, beside the question's own options and `at`, to show the play.
  struct Replay {
    std::uint64_t play = 0;
    std::vector<std::string> seats;
    std::string command{};  ///< As it would be typed in a shell, if the question was put in words.
  };

  Kind kind = Kind::Expectation;
  std::string subject;      ///< The knob, choice or label.
  std::vector<Setting> at;  ///< The settings concerned.
  std::string message;      ///< Plain sentences, with the evidence.
  int line = 0;
  bool isSampled = false;
  std::optional<Replay> replay{};  ///< From `Model::playtest`, for a play that stalled or failed.
};

struct Review {
  Report report;  ///< Its one result is the rules as they are set.
  std::vector<Verdict> expectations;
  bool holds = true;  ///< No `expect` line is missed or unsettled.
  std::vector<Finding> findings;
  std::vector<std::string> varied;
  bool variedJointly = false;  ///< Every combination was tried, rather than one knob at a time.
  std::uint64_t settingsTried = 0;
};

std::string render(const Tuning& tuning, const Style& style = {});
std::string render(const Weights& weights, const Style& style = {});
std::string render(const Comparison& comparison, const Style& style = {});
std::string render(const Review& review, const Style& style = {});

}  // namespace oddsworth
