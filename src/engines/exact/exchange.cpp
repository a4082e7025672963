#include "engines/exact/exchange.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "ir/core/edit.hpp"

namespace oddsworth::exact {
namespace {

constexpr double noWeight = -0.0;
// With fewer pairs of outcomes, following each is as quick.
constexpr std::size_t fewestPairs = 32;
constexpr std::size_t mostGridCells = 1 << 24;

double magnitudeOf(Kind kind, Slot slot) {
  if (kind != Kind::List) return kind == Kind::Int ? static_cast<double>(slot) : toReal(slot);
  const List& list = *toList(slot);
  double size = list.length;
  for (std::size_t i = 0; i < list.slotCount(); ++i)
    size += std::abs(magnitudeOf(list.layout->kinds[i % list.stride], list.slots()[i]));
  return size;
}

}  // namespace

// Numbers the states of one side, and gives the chance of each after a turn.
class ExchangeSide {
 public:
  ExchangeSide(Engine<double>& engine, const plan::Exchange::Side& side)
      : engine_(engine),
        side_(side),
        kinds_(functionAt(side.apply).results),
        states_(kinds_),
        hits_(functionAt(side.roll).results),
        inputs_(kindsOf(functionAt(side.apply),
                        ir::part(functionAt(side.apply).body.parameters, 0, side.applyInputs.size()))) {}

  /// The numbers of the states, by size.
  std::set<std::pair<double, std::uint32_t>> order;
  Vector<double> chances;              ///< By number.
  std::vector<std::uint32_t> reached;  ///< Those that have a chance.
  double unresolved = noWeight;

  std::size_t width() const { return kinds_.size(); }
  void read(std::uint32_t number, Slot* state) const { states_.read(number, state); }

  /// The chance that the side does not come to this state.
  double chanceOfOtherThan(std::uint32_t number) const {
    double sum = unresolved;
    for (const std::uint32_t each : reached) sum += each == number ? 0 : chances[each];
    return sum;
  }

  void roll(const Slot* arguments) {
    for (const std::uint32_t number : reached) chances[number] = noWeight;
    reached.clear();
    const auto& rolled = engine_.summary(side_.roll, gather(arguments, side_.rollInputs), {});
    if (math::isPossible(rolled.endless) || !rolled.records.empty() || rolled.size() == 0) throw WrongPlan{};
    unresolved = rolled.unresolved;
    Vector<std::uint32_t>& hits = hitsBySerial_[rolled.serial];
    while (hits.size() < rolled.size()) hits.push_back(hits_.add(rolled.row(hits.size())));
    const std::uint32_t inputs = inputs_.add(gather(arguments, side_.applyInputs));
    if (inputs == applied_.size()) applied_.emplace_back();
    Vector<std::uint32_t>& applied = applied_[inputs];
    applied.resize(hits_.size(), unknown);
    for (std::size_t i = 0; i < hits.size(); ++i) {
      std::uint32_t& number = applied[hits[i]];
      if (number == unknown) number = apply(rolled.row(i));
      if (!math::isPossible(chances[number])) reached.push_back(number);
      chances[number] += rolled.weights[i];
    }
    engine_.meter().spend(2 + hits.size() / 8);
  }

 private:
  static constexpr std::uint32_t unknown = UINT32_MAX;

  const ir::Function& functionAt(std::uint32_t number) const {
    return engine_.stepper().plan().program.functions[number];
  }

  const Slot* gather(const Slot* arguments, const std::vector<std::size_t>& positions) {
    given_.clear();
    for (const std::size_t position : positions) given_.push_back(arguments[position]);
    return given_.data();
  }

  std::uint32_t apply(const Slot* hits) {
    given_.resize(side_.applyInputs.size());
    given_.insert(given_.end(), hits, hits + hits_.width());
    Stepper& stepper = engine_.stepper();
    if (stepper.start(side_.apply, given_.data()) != Stepper::finished) throw WrongPlan{};
    const std::uint32_t number = states_.add(stepper.key());
    if (number == chances.size()) {
      double size = 0;
      for (std::size_t i = 0; i < kinds_.size(); ++i) size += magnitudeOf(kinds_[i], stepper.key()[i]);
      order.emplace(size, number);
      chances.push_back(noWeight);
    }
    return number;
  }

  Engine<double>& engine_;
  const plan::Exchange::Side& side_;
  std::vector<Kind> kinds_;
  KeyTable states_;
  KeyTable hits_;
  KeyTable inputs_;
  std::unordered_map<std::uint64_t, Vector<std::uint32_t>> hitsBySerial_;
  std::vector<Vector<std::uint32_t>> applied_;  // By inputs and hits.
  std::vector<Slot> given_;
};

namespace {

// It may lie inside counted loops that have no other stop.
bool isOpen(const plan::Stage& stage) {
  return stage.kind == plan::Stage::Kind::Open || (!stage.inside.empty() && isOpen(stage.inside[0]));
}

auto exchangeAt(const plan::Plan& plan, std::uint32_t stop) {
  return std::ranges::find(plan.exchanges, plan.stops[stop].function, &plan::Exchange::function);
}

// Visits those that are added meanwhile too, if they lie ahead.
template <class Visit>
void visitInOrder(const ExchangeSide& side, bool downwards, Visit visit) {
  if (downwards) {
    for (auto each = side.order.end(); each != side.order.begin();) visit((--each)->second);
  } else {
    for (const auto& [size, number] : side.order) visit(number);
  }
}

}  // namespace

class ExchangeLoop {
 public:
  ExchangeLoop(Run<double>& run, const plan::Stage& stage)
      : run_(run),
        engine_(run.engine_),
        stop_(stage.first),
        isOpen_(isOpen(stage)),
        shape_(run.stepper_.shape(stop_)),
        first_(engine_, exchangeAt(run.stepper_.plan(), stop_)->sides[0]),
        second_(engine_, exchangeAt(run.stepper_.plan(), stop_)->sides[1]),
        others_({shape_.kinds.begin(), shape_.kinds.begin() + static_cast<std::ptrdiff_t>(shape_.live)}),
        key_(run.stepper_.widest()),
        arguments_(key_.size()),
        live_(key_.size()),
        results_(shape_.results.size()) {}

  void solve() {
    auto& waiting = run_.tables_[stop_ - run_.routine_.first];
    std::size_t pairs = 0;
    for (std::uint32_t i = 0; i < waiting.weights.size(); ++i) {
      if (!math::isPossible(waiting.weights[i])) continue;
      waiting.keys.read(i, key_.data());
      spread(roll(), waiting.weights[i]);
      allowed_ += engine_.tolerance() * waiting.weights[i];
      pairs = std::max(pairs, first_.reached.size() * second_.reached.size());
    }
    waiting.clear(false);
    if (pairs < fewestPairs) throw WrongPlan{};
    double leftBefore = HUGE_VAL;
    for (int sweeps = 1;; ++sweeps) {
      const std::size_t grids = grids_.size();
      for (std::uint32_t grid = 0; grid < grids; ++grid) sweep(grid, sweeps % 2 == 1);
      const double left = weightLeft();
      if (!math::isPossible(left) || (isOpen_ && left <= allowed_)) {
        run_.unresolved_ += left;
        return;
      }
      if (!isOpen_ || sweeps % 8 != 0) continue;
      if (left > std::exchange(leftBefore, left) / 2 && grids == grids_.size()) throw WrongPlan{};
    }
  }

 private:
  using Grid = Vector<Vector<double>>;

  // Rolls both sides in the state `key_`, and returns the number of the grid that it leads to.
  std::uint32_t roll() {
    shape_.readArguments(key_.data(), arguments_.data());
    first_.roll(arguments_.data());
    second_.roll(arguments_.data());
    engine_.profile().count(stop_, 1, first_.reached.size() + second_.reached.size());
    const std::uint32_t grid = others_.add(key_.data());
    if (grid == grids_.size()) grids_.emplace_back();
    return grid;
  }

  void spread(std::uint32_t number, double weight) {
    run_.unresolved_ += weight * first_.unresolved;
    run_.unresolved_ += weight * (1 - first_.unresolved) * second_.unresolved;
    Grid& grid = grids_[number];
    if (grid.empty()) inUse_.push_back(number);
    grid.resize(first_.chances.size());
    const auto [low, high] = std::ranges::minmax(second_.reached);
    const bool isDense = high - low < 4 * second_.reached.size();
    for (const std::uint32_t i : first_.reached) {
      Vector<double>& row = grid[i];
      if (row.size() <= high) {
        cells_ += second_.chances.size() - row.size();
        if (cells_ > mostGridCells) throw WrongPlan{};
        row.resize(second_.chances.size(), noWeight);
      }
      const double share = weight * first_.chances[i];
      if (isDense) {
        math::addScaled(&row[low], &second_.chances[low], high - low + 1, share);
      } else {
        for (const std::uint32_t k : second_.reached) row[k] += share * second_.chances[k];
      }
    }
    engine_.meter().spend(first_.reached.size() * (16 + second_.reached.size()) / (isDense ? 64 : 16));
  }

  void sweep(std::uint32_t number, bool downwards) {
    Grid& grid = grids_[number];
    if (grid.empty()) return;
    others_.read(number, live_.data());
    // A count of turns makes a grid for each, most of whose cells hardly matter.
    const double faint = isOpen_ && grids_.size() > 2 ? allowed_ * 1e-6 : 0;
    visitInOrder(first_, downwards, [&](std::uint32_t i) {
      if (i >= grid.size() || grid[i].empty()) return;
      engine_.meter().spend(1 + second_.order.size() / 4);
      visitInOrder(second_, downwards, [&](std::uint32_t k) {
        if (k >= grid[i].size() || !math::isPossible(grid[i][k])) return;
        const double weight = std::exchange(grid[i][k], noWeight);
        if (weight < faint) {
          run_.unresolved_ += weight;
        } else {
          follow(number, i, k, weight);
        }
      });
    });
  }

  void follow(std::uint32_t grid, std::uint32_t i, std::uint32_t k, double weight) {
    Stepper& stepper = run_.stepper_;
    first_.read(i, results_.data());
    second_.read(k, results_.data() + first_.width());
    const std::uint32_t next = stepper.resume(shape_, live_.data(), results_.data());
    Run<double>::Source source{nullptr, weight};
    if (next != stop_) return run_.land(next, source, 1);
    std::copy_n(stepper.key(), shape_.kinds.size(), key_.begin());
    std::vector<Run<double>::Place> records;
    for (const Stepper::Record& record : stepper.records())
      records.push_back(run_.recordPlace(record.site, stepper.recordedSlots(record)));
    const std::uint32_t target = roll();
    // A turn in which nothing happens is repeated until something does.
    const bool mayStay =
        target == grid && math::isPossible(first_.chances[i]) && math::isPossible(second_.chances[k]);
    if (mayStay) {
      const double leaves = first_.chanceOfOtherThan(i) + first_.chances[i] * second_.chanceOfOtherThan(k);
      if (leaves < 1e-100) throw WrongPlan{};
      source.weight /= leaves;
    }
    for (const auto& place : records) run_.deposit(place, source, 1, 0);
    spread(target, source.weight);
    if (mayStay) grids_[grid][i][k] = noWeight;
  }

  // Also frees the grids that have none.
  double weightLeft() {
    double left = noWeight;
    std::erase_if(inUse_, [&](std::uint32_t number) {
      double own = noWeight;
      std::size_t cells = 0;
      for (const Vector<double>& row : grids_[number]) {
        for (const double weight : row) own += weight;
        cells += row.size();
      }
      left += own;
      if (math::isPossible(own)) return false;
      cells_ -= cells;
      grids_[number] = Grid();
      return true;
    });
    engine_.meter().spend(1 + cells_ / 16 + grids_.size() / 8);
    return left;
  }

  Run<double>& run_;
  Engine<double>& engine_;
  std::uint32_t stop_;
  bool isOpen_;
  const StopShape& shape_;
  ExchangeSide first_;
  ExchangeSide second_;
  KeyTable others_;  // What else is kept through a turn, such as its number. Each has a grid.
  std::deque<Grid> grids_;
  std::vector<std::uint32_t> inUse_;
  std::size_t cells_ = 0;
  double allowed_ = 0;
  std::vector<Slot> key_;
  std::vector<Slot> arguments_;
  std::vector<Slot> live_;
  std::vector<Slot> results_;
};

bool isExchange(const plan::Plan& plan, const plan::Stage& stage) {
  const plan::StopSite& site = plan.stops[stage.first];
  return stage.kind != plan::Stage::Kind::Stop && stage.end == stage.first + 1 &&
         site.kind == plan::StopKind::Summary && exchangeAt(plan, stage.first) != plan.exchanges.end();
}

void solveExchange(Run<double>& run, const plan::Stage& stage) { ExchangeLoop(run, stage).solve(); }

}  // namespace oddsworth::exact
