#include "engines/game/row_mapping.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "support/values/arithmetic.hpp"

namespace oddsworth::game {
namespace {

using Fan = SharedMoves::Fan;
using Link = RowGraph::Link;

constexpr std::uint32_t statesSampled = 400;
constexpr std::size_t mostRowAxes = 2;
constexpr std::size_t mostColumnsAlong = 64;
// An axis must promise to save this share of the edges.
constexpr double leastSaving = 0.6;
// Nothing can overflow along a row of such numbers.
constexpr Slot largestOnAxis = Slot{1} << 30;
// The first rows are short until they have grown, so there is this much benefit of the doubt.
constexpr std::uint64_t workOnTrust = 200'000;
constexpr std::uint64_t edgesWorthALink = 2;
constexpr std::uint64_t linksPerUnit = 4;
constexpr double speedOfRows = 16;          // Beside the machine's.
constexpr std::uint64_t bytesInALane = 16;  // While it is solved.
constexpr std::uint32_t visitsBetweenLooks = 1 << 10;

bool fitsAnAxis(Slot value) { return value > -largestOnAxis && value < largestOnAxis; }

class RowMapper {
 public:
  RowMapper(RowKeys& keys, Mover& mover, double sign, math::Meter& meter)
      : keys_(keys),
        mover_(mover),
        sign_(sign),
        meter_(meter),
        flat_(mover.states().widest()),
        key_(flat_.size()) {}

  std::optional<RowGraph> run(const Subgame& play, GrowthWatch& watch, const Budget& budget) {
    if (!begin(play)) return std::nullopt;
    std::uint64_t workBefore = meter_.work();
    for (std::uint32_t visits = 1; !waiting_.empty(); ++visits) {
      // The lowest first, so that a row has most of its lanes before the rows that it leads to are visited.
      const std::uint32_t row = waiting_.top();
      waiting_.pop();
      if (!visit(row) || graph_.links.size() > workOnTrust / linksPerUnit + edges_ / edgesWorthALink ||
          meter_.work() - workBefore > workOnTrust + edges_)
        return std::nullopt;
      if (visits % visitsBetweenLooks != 0) continue;
      budget.report({"states", states_, 0});
      if (states_ > std::min<std::uint64_t>(mostEdges, budget.memory() / bytesInALane) ||
          graph_.links.size() > mostEdges)
        throw Obstacle{Obstacle::TooMuchMemory};
      if (!watch.isDue(states_)) continue;
      const std::uint64_t workSoFar = meter_.work();
      watch.search(states_, {stateIn(row), stateIn(Subgame::stuck + 1)}, speedOfRows);
      workBefore += meter_.work() - workSoFar;
    }
    close();
    return std::move(graph_);
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  // What is only needed of a row while exploring.
  struct Progress {
    LaneSet followed = 0;
    std::uint32_t lastStretch = none;
  };

  bool begin(const Subgame& play) {
    graph_.rows.assign(Subgame::stuck + 1, {1});
    progress_.assign(Subgame::stuck + 1, {1});
    const std::uint32_t form = mover_.states().formOf(play.targets[0]);
    mover_.states().readFlat(play.targets[0], key_.data());
    Link link{.reward = rewardFor(play.reward(0)), .count = 1};
    if (!aim(link, form, keys_.alongIn(form, 0))) return false;
    graph_.links.push_back(link);
    addStretch(0, {1, 0, 1, 0, 1, Turn::Chance});
    spread(graph_.stretches[0], 1);
    return true;
  }

  State stateIn(std::uint32_t row) {
    keys_.read(row, lowestOf(graph_.rows[row].reached), flat_.data());
    mover_.read(keys_.formOf(row), flat_.data());
    return mover_.stateAtHand();
  }

  // Follows the moves of the lanes that have been reached since the last visit.
  bool visit(std::uint32_t row) {
    LaneSet fresh = graph_.rows[row].reached & ~progress_[row].followed;
    progress_[row].followed |= fresh;
    states_ += countOf(fresh);
    LaneSet covered = 0;
    for (std::uint32_t at = progress_[row].lastStretch; at != none; at = earlier_[at]) {
      covered |= graph_.stretches[at].lanes;
      spread(graph_.stretches[at], fresh);
    }
    while ((fresh &= ~covered) != 0) {
      if (!findStretch(row, lowestOf(fresh), covered)) return false;
      covered |= graph_.stretches.back().lanes;
      spread(graph_.stretches.back(), fresh);
    }
    return true;
  }

  void spread(const RowGraph::Stretch& stretch, LaneSet fresh) {
    if ((fresh &= stretch.lanes) == 0) return;
    edges_ += std::uint64_t{stretch.edges} * countOf(fresh);
    meter_.spend(1 + (stretch.endLink - stretch.firstLink) / linksPerUnit);
    for (const Link& link : graph_.linksOf(stretch)) {
      const LaneSet moved = (fresh & link.lanes()) >> link.from;
      const LaneSet arrived = (link.gathers && moved != 0 ? 1 : moved) << link.to;
      LaneSet& reached = graph_.rows[link.target].reached;
      if ((arrived & ~reached) == 0) continue;
      if (reached == progress_[link.target].followed) waiting_.push(link.target);
      reached |= arrived;
    }
  }

  // The stretch around a lane. Until the end, it also holds the lanes that have not been reached.
  bool findStretch(std::uint32_t row, unsigned lane, LaneSet covered) {
    const std::uint32_t form = keys_.formOf(row);
    const Along along = keys_.read(row, lane, flat_.data());
    const Fan* fan = mover_.fanFor(form, flat_.data(), true);
    if (fan == nullptr) return false;
    Slot below = along == 0 ? 0 : lane - endOf(covered & lanesFrom(0, lane + 1));
    Slot above = along == 0 ? 0 : lowestOf(covered >> lane << lane) - lane - 1;
    for (const unsigned column : Each{along}) {
      below = std::min(below, (flat_[column] - fan->range()[column].low) / keys_.step());
      above = std::min(above, (fan->range()[column].high - flat_[column]) / keys_.step());
      flat_[column] -= keys_.step() * lane;
    }
    const unsigned first = lane - static_cast<unsigned>(below);
    const unsigned end = lane + static_cast<unsigned>(above) + 1;
    const auto firstLink = static_cast<std::uint32_t>(graph_.links.size());
    for (std::size_t edge = 0; edge < fan->size(); ++edge) {
      for (unsigned from = first; from < end; from += graph_.links.back().count) {
        if (!addLink(*fan, static_cast<std::uint16_t>(edge), along, from, end)) return false;
      }
    }
    meter_.spend(2 + (graph_.links.size() - firstLink) / 2);
    addStretch(row,
               {lanesFrom(first, end - first), firstLink, static_cast<std::uint32_t>(graph_.links.size()),
                fan->move.detail, static_cast<std::uint16_t>(fan->size()), fan->move.turn});
    return true;
  }

  void addStretch(std::uint32_t row, const RowGraph::Stretch& stretch) {
    earlier_.push_back(
        std::exchange(progress_[row].lastStretch, static_cast<std::uint32_t>(graph_.stretches.size())));
    graph_.stretches.push_back(stretch);
  }

  // For as many lanes from `from` as go to one row. The row's key is in `flat_`.
  bool addLink(const Fan& fan, std::uint16_t edge, Along along, unsigned from, unsigned end) {
    Link link{Subgame::ended, rewardFor(fan.earned(edge) * sign_), edge, static_cast<std::uint8_t>(from)};
    unsigned count = end - from;
    Along copies = 0;
    if (const std::uint32_t form = fan.formAfter(edge); form != States::noForm) {
      std::size_t column = 0;
      fan.visitTerms(edge, [&](Term term) {
        const auto source = static_cast<std::size_t>(term.column);
        if (term.column >= 0) term.offset += flat_[source];
        if (source < mostColumnsAlong && (along >> source & 1) != 0) {
          term.offset += keys_.step() * from;
          copies |= Along{1} << column % mostColumnsAlong;
        }
        key_[column++] = term.offset;
      });
      if (column > mostColumnsAlong) return false;
      const Along there = keys_.alongIn(form, copies);
      if (!aim(link, form, there)) return false;
      if (copies != 0) count = copies == there ? std::min(count, lanesInARow - link.to) : 1;
    }
    link.count = count & 0x7F;
    link.gathers = copies == 0;
    graph_.links.push_back(link);
    return true;
  }

  // Points a link at the state in `key_`.
  bool aim(Link& link, std::uint32_t form, Along along) {
    const Slot first = along == 0 ? 0 : key_[lowestOf(along)];
    link.to = static_cast<std::uint8_t>((keys_.step() == 1 ? first : floorDivide(first, keys_.step())) &
                                        (lanesInARow - 1));
    for (const unsigned column : Each{along}) {
      if (!fitsAnAxis(key_[column])) return false;
      key_[column] -= keys_.step() * link.to;
    }
    link.target = keys_.add(form, along, key_.data());
    if (link.target == progress_.size()) {
      graph_.rows.emplace_back();
      progress_.emplace_back();
    }
    return true;
  }

  std::uint32_t rewardFor(double amount) {
    if (amount == 0) return 0;
    const auto [entry, isNew] =
        rewards_.try_emplace(amount, static_cast<std::uint32_t>(graph_.rewards.size()));
    if (isNew) graph_.rewards.push_back(amount);
    return entry->second;
  }

  // Numbers the nodes, puts each row's stretches together, and cuts them and their links down to the lanes
  // that were reached.
  void close() {
    Vector<RowGraph::Stretch> sorted;
    sorted.reserve(graph_.stretches.size());
    for (std::uint32_t number = 0; number < graph_.rows.size(); ++number) {
      RowGraph::Row& row = graph_.rows[number];
      if (row.reached == 0) continue;
      row.origin = graph_.nodes - lowestOf(row.reached);
      if ((graph_.nodes += endOf(row.reached) - lowestOf(row.reached)) > mostEdges)
        throw Obstacle{Obstacle::TooMuchMemory};
      row.firstStretch = static_cast<std::uint32_t>(sorted.size());
      for (std::uint32_t at = progress_[number].lastStretch; at != none; at = earlier_[at]) {
        RowGraph::Stretch& stretch = sorted.emplace_back(graph_.stretches[at]);
        stretch.lanes &= row.reached;
        const std::span<const Link> links = graph_.linksOf(stretch);
        stretch.endLink = stretch.firstLink;
        for (Link link : links) {
          const LaneSet lanes = link.lanes() & row.reached;
          if (lanes == 0) continue;
          link.to = static_cast<std::uint8_t>(link.laneAfter(lowestOf(lanes)));
          link.from = static_cast<std::uint8_t>(lowestOf(lanes));
          link.count = (endOf(lanes) - link.from) & 0x7F;
          graph_.links[stretch.endLink++] = link;
        }
      }
      row.endStretch = static_cast<std::uint32_t>(sorted.size());
      std::ranges::sort(std::span(sorted).subspan(row.firstStretch), {}, &RowGraph::Stretch::lanes);
    }
    graph_.stretches = std::move(sorted);
  }

  RowKeys& keys_;
  Mover& mover_;
  double sign_;
  math::Meter& meter_;
  RowGraph graph_;
  Vector<Progress> progress_;      // By row.
  Vector<std::uint32_t> earlier_;  // By stretch: the one before it in the same row.
  std::priority_queue<std::uint32_t, Vector<std::uint32_t>, std::greater<>> waiting_;
  boost::unordered_flat_map<double, std::uint32_t> rewards_;
  std::uint64_t states_ = 0;  // That have been followed, and their edges.
  std::uint64_t edges_ = 0;
  std::vector<Slot> flat_;
  std::vector<Slot> key_;
};

// What a sample of states shows of one variable.
struct Candidate {
  Bounds seen{largestOnAxis, -largestOnAxis};
  Slot step = 0;
  double saved = 0;    // Edges that links would stand in for.
  double shifted = 0;  // Those of them that change it.

  void see(Slot value) {
    if (seen.low <= seen.high) step = std::gcd(step, value - seen.low);
    seen = {std::min(seen.low, value), std::max(seen.high, value)};
  }

  void weigh(const Fan& fan, std::int32_t column) {
    const Bounds range = fan.range()[static_cast<std::size_t>(column)];
    const Slot lanes =
        step == 0 ? 1 : 1 + (std::min(range.high, seen.high) - std::max(range.low, seen.low)) / step;
    const double share = 1 - 1 / static_cast<double>(lanes);
    saved += share * static_cast<double>(fan.size());
    for (std::size_t edge = 0; edge < fan.size(); ++edge)
      fan.visitTerms(edge,
                     [&](Term term) { shifted += term.column == column && term.offset != 0 ? share : 0; });
  }
};

}  // namespace

Along RowKeys::alongIn(std::uint32_t form, Along copies) {
  if (form >= tables_.size()) tables_.resize(form + 1);
  if (!tables_[form]) {
    const Form& own = mover_.states().form(form);
    Along usual = copies;
    for (std::size_t i = 0; usual == 0 && i < std::min(own.names.size(), mostColumnsAlong); ++i)
      usual = own.names[i] == axis_.name && own.kinds[i] == Kind::Int ? Along{1} << i : 0;
    std::vector<Kind> kinds = own.kinds;
    kinds.push_back(Kind::Int);
    key_.resize(std::max(key_.size(), kinds.size()));
    const bool isRoll = mover_.stepper().plan().stops[own.stop].kind != plan::StopKind::Decide;
    tables_[form].emplace(Table{usual, isRoll, exact::KeyTable(kinds), std::vector<Slot>(kinds.size())});
  }
  return tables_[form]->isRoll && copies != 0 ? copies : tables_[form]->usual;
}

std::uint32_t RowKeys::add(std::uint32_t form, Along along, const Slot* key) {
  Table& table = *tables_[form];
  Slot changed = std::exchange(table.lastKey.back(), static_cast<Slot>(along)) ^ static_cast<Slot>(along);
  for (std::size_t i = 0; i + 1 < table.lastKey.size(); ++i)
    changed |= std::exchange(table.lastKey[i], key[i]) ^ key[i];
  if (changed == 0 && !table.rows.empty()) return table.lastRow;
  const std::uint32_t index = table.keys.add(table.lastKey.data());
  if (index == table.rows.size()) {
    table.rows.push_back(static_cast<std::uint32_t>(places_.size()));
    places_.emplace_back(form, index);
  }
  return table.lastRow = table.rows[index];
}

Along RowKeys::read(std::uint32_t row, unsigned lane, Slot* flat) {
  const exact::KeyTable& keys = tables_[formOf(row)]->keys;
  keys.read(places_[row].second, key_.data());
  std::copy_n(key_.data(), keys.width() - 1, flat);
  const auto along = static_cast<Along>(key_[keys.width() - 1]);
  for (const unsigned column : Each{along}) flat[column] += axis_.step * lane;
  return along;
}

std::vector<RowAxis> findRowAxes(const Subgame& play, Mover& mover, RowUse use) {
  const States& states = mover.states();
  const auto explored = static_cast<std::uint32_t>(play.turns.size());
  std::map<Form::Name, Candidate> candidates;
  std::vector<Slot> flat(states.widest());
  double edges = 0;
  for (const bool isWeighing : {false, true}) {
    for (std::uint32_t node = Subgame::stuck + 1; node < explored; node += (explored / statesSampled) | 1) {
      const Form& form = states.form(states.formOf(node));
      states.readFlat(node, flat.data());
      const Fan* fan = isWeighing ? mover.sharedMoves().find(states.formOf(node), flat.data()) : nullptr;
      if (isWeighing) edges += play.firstEdges[node + 1] - play.firstEdges[node];
      for (std::size_t i = 0; i < form.kinds.size(); ++i) {
        if (form.kinds[i] != Kind::Int || !fitsAnAxis(flat[i])) continue;
        if (!isWeighing) candidates[form.names[i]].see(flat[i]);
        if (fan != nullptr) candidates[form.names[i]].weigh(*fan, static_cast<std::int32_t>(i));
      }
    }
  }
  std::vector<RowAxis> axes;
  for (const auto& [name, each] : candidates) {
    if (each.step != 0 && (each.saved >= leastSaving * edges || use == RowUse::Always))
      axes.push_back({name, each.step});
  }
  // A move along the axis is likely to meet a threshold on it, and to make one lane wait for another.
  std::ranges::stable_sort(axes, std::greater(), [&](const RowAxis& axis) {
    return candidates[axis.name].saved - candidates[axis.name].shifted / 2;
  });
  axes.resize(std::min(axes.size(), mostRowAxes));
  return axes;
}

std::optional<RowGraph> mapRows(const Subgame& play, RowKeys& keys, Mover& mover, GrowthWatch& watch,
                                double sign, const Budget& budget, math::Meter& meter) {
  return RowMapper(keys, mover, sign, meter).run(play, watch, budget);
}

}  // namespace oddsworth::game
