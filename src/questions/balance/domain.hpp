#pragma once

// The values that one knob may take, numbered from 0. Those numbers are its notches. A Real gets a fine grid
// of decimals, so every search is over integers, and finds numbers that a designer can type.

#include <optional>
#include <vector>

#include "ir/core/program.hpp"
#include "questions/odds/knob_values.hpp"

namespace oddsworth::balance {

class Domain {
 public:
  using Notch = std::int64_t;

  /// `now` is the knob's value as the rules have it. With an `item`, it is of that item of a list.
  Domain(const ir::Rules& rules, std::size_t knob, std::vector<std::vector<Slot>> values,
         const std::vector<Slot>& now, std::optional<std::size_t> item = {});

  /// Puts notches all the way between its least and greatest values, this many digits into that span.
  void makeContinuous(int digits);

  /// Puts `finerNotches` notches where a continuous knob had one, if doubles can tell them apart.
  bool refine();
  static constexpr Notch finerNotches = 1000;
  /// Whether the notch is one that `refine` added.
  bool isRefined(Notch notch) const { return notch % firstSpacing_ != 0; }

  std::size_t knob() const { return knob_; }
  const std::optional<std::size_t>& item() const { return item_; }
  Notch size() const { return size_; }
  /// Whether near notches can be expected to give near results.
  bool isOrdered() const { return type_->form == ir::Type::Form::Int || type_->form == ir::Type::Form::Real; }
  bool isContinuous() const { return notchesPerOne_ > 0; }
  std::vector<Slot> at(Notch notch) const;
  /// Appends the same.
  void addSlots(Notch notch, std::vector<Slot>& slots) const;
  /// From the knob's own value, as a share of its range.
  double distance(Notch notch) const;
  /// The notch that is nearest to that value.
  Notch home() const;
  /// At most so many notches, evenly spread, with both ends. All of them if the knob has no order.
  std::vector<Notch> spread(Notch most) const;
  /// How many notches make a step that is worth showing.
  Notch visibleStep() const { return visibleStep_; }

 private:
  double numberAt(Notch notch) const { return ir::describe(*type_, at(notch).data()).number(); }

  std::size_t knob_;
  std::optional<std::size_t> item_;
  const ir::Type* type_;
  std::vector<std::vector<Slot>> values_;
  Value now_;
  Notch size_ = 0;
  double notchesPerOne_ = 0;
  double firstNotch_ = 0;
  Notch visibleStep_ = 1;
  Notch firstSpacing_ = 1;
};

/// A notch for each domain.
using Point = std::vector<Domain::Notch>;

/// The items of a list have domains that follow one another, and need `lists` to keep what they make.
ir::KnobValues settingAt(const Point& point, const std::vector<Domain>& domains, ir::KnobValues base,
                         Interner* lists = nullptr);
/// From the rules' own setting.
double distanceOf(const Point& point, const std::vector<Domain>& domains);
/// How many points there are. Nothing if a knob is continuous.
std::optional<double> sizeOf(const std::vector<Domain>& domains);
/// The point with the items of that knob in ascending order.
Point withSorted(Point point, const std::vector<Domain>& domains, std::size_t knob);
/// Each once.
std::vector<std::size_t> knobsOf(const std::vector<Domain>& domains);
/// Counts through every point, with the last knob changing fastest.
Point nthPoint(std::uint64_t number, const std::vector<Domain>& domains);
/// Every way to take one notch from each line, in the same order.
std::vector<Point> gridOf(const std::vector<std::vector<Domain::Notch>>& lines);

/// Whether the knob may take any value between the ends that `text` gives it, and not only those listed.
bool takesAnyBetween(const ir::KnobSite& site, const std::string& text);

/// Names the knobs that `odds::knobsToExplore` passes over, unless they were set, and says why.
std::vector<Diagnostic> notesOnHeldKnobs(const ir::Rules& rules, const Options& options,
                                         odds::Lists lists = odds::Lists::Whole);

/// What a tuning varies.
struct Tunable {
  std::vector<Domain> domains;
  std::vector<Diagnostic> notes;
  bool hasGuessedARange = false;
  std::vector<std::size_t> continuous;  ///< The domains that are yet to be made so.
};

/// With nothing to `vary`, it takes the designer's own knobs. Throws `Error`.
Tunable tunableOf(const ir::Program& program, std::vector<KnobText> vary, const Options& options,
                  const ir::KnobValues& base, Interner& interner);

}  // namespace oddsworth::balance
