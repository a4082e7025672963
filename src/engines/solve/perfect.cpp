#include "engines/solve/perfect.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "engines/solve/unfold.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::solve {
namespace {

using game::Positions;
using game::Subgame;

constexpr std::size_t edgesPerUnit = 16;

std::atomic<std::uint64_t> serials{0};

}  // namespace

Perfect::Perfect(Solution solution, game::AsWritten asWritten)
    : solution_(std::move(solution)), asWritten_(std::move(asWritten)), serial_(++serials), index_(game()) {
  const game::Outline& outline = game().outline;
  for (std::uint32_t mark = 0; mark < outline.marks.size(); ++mark) {
    if (outline.marks[mark].kind != game::Mark::Kind::Choice) continue;
    const ir::Label label = outline.marks[mark].label;
    paths_.resize(std::max<std::size_t>(paths_.size(), label + 1));
    paths_[label] = outline.pathTo(mark);
  }
  for (const Subgame& subgame : game().subgames)
    largestSubgame_ = std::max(largestSubgame_, subgame.unfoldedEdges);
}

ir::Ids Perfect::inputsOf(ir::Label choice) const {
  return paths_[choice].empty() ? ir::Ids{} : game().outline.inputsOf(paths_[choice].back());
}

Perfect::Place Perfect::placeOf(const Positions& positions, std::size_t row, const Place* outer) const {
  const std::uint32_t node = positions.nodes[row];
  if (outer == nullptr) return {node, 0, 0, node};
  const std::uint32_t offset =
      outer->subgame == 0 ? 0 : outer->offset + game().subgames[outer->subgame].offsets[outer->node];
  return {outer->top, offset, subgameIn(*outer), node};
}

void Perfect::judge(ir::Label choice, const Slot* inputs, Verdict& verdict) const {
  const game::Outline& outline = game().outline;
  if (outline.standIns.empty()) return judgeAsSolved(choice, inputs, verdict);
  thread_local Heap heap;
  const ir::Ids& position = outline.marks[paths_[choice].back()].position;
  std::vector<Slot> solved(inputs, inputs + position.size());
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (const auto found = outline.standIns.find(position[i]); found != outline.standIns.end())
      solved[i] = found->second->answer(inputs + i, heap);
  }
  judgeAsSolved(choice, solved.data(), verdict);
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (outline.standIns.contains(position[i])) heap.release(toList(solved[i]));
  }
}

void Perfect::judgeAsSolved(ir::Label choice, const Slot* inputs, Verdict& verdict) const {
  const std::vector<std::uint32_t>& path = paths_[choice];
  for (const std::uint32_t mark : path) inputs += game().outline.marks[mark].position.size();
  std::optional<Place> place;
  for (const std::uint32_t mark : path) {
    inputs -= game().outline.marks[mark].position.size();
    const auto row = index_.find(mark, place ? positionsIn(*place) : 0, inputs);
    if (!row) {
      // Only the far tail of an open-ended roll can lead to a position that was not solved.
      if (game().cut == 0) throw game::unsolvedPosition();
      verdict = {};
      return;
    }
    place = placeOf(game().positions[mark], *row, place ? &*place : nullptr);
  }
  judge(*place, verdict);
}

const double* Perfect::unfolded(std::uint32_t top) const {
  // The choices of one turn come one after another, so the last subgame is the one worth keeping.
  thread_local struct {
    std::uint64_t serial = 0;
    std::uint32_t top = 0;
    std::vector<double> values;
  } last;
  if (last.serial == serial_ && last.top == top) return last.values.data();
  const Subgame& play = game().subgames[0];
  const Subgame& subgame = game().subgames[play.details[top]];
  if (last.values.size() < subgame.unfoldedNodes) last.values.resize(subgame.unfoldedNodes);
  for (std::uint32_t i = 0, edge = play.firstEdges[top]; i < subgame.leaves.size(); ++i, ++edge) {
    last.values[subgame.leaves[i]] = solution_.values.values[play.targets[edge]] + play.reward(edge);
  }
  unfold(game(), subgame, last.values.data());
  math::Meter::note(0, subgame.unfoldedEdges / edgesPerUnit);
  last.serial = serial_;
  last.top = top;
  return last.values.data();
}

void Perfect::judge(const Place& place, Verdict& verdict) const {
  const Subgame& subgame = game().subgames[place.subgame];
  const Values& solved = solution_.values;
  const double* values = place.subgame == 0 ? solved.values.data() : unfolded(place.top) + place.offset;
  const std::uint32_t first = subgame.firstEdges[place.node];
  const std::uint32_t end = subgame.firstEdges[place.node + 1];
  verdict.worths.clear();
  verdict.mayNotEnd.clear();
  verdict.stalls.clear();
  for (std::uint32_t edge = first; edge < end; ++edge) {
    const Termination termination = place.subgame == 0 ? solved.terminations[subgame.targets[edge]] : Ends;
    verdict.worths.push_back(termination == Rises   ? HUGE_VAL
                             : termination == Falls ? -HUGE_VAL
                                                    : values[subgame.targets[edge]] + subgame.reward(edge));
    if (termination == Ends) continue;
    verdict.mayNotEnd.resize(end - first);
    verdict.mayNotEnd[edge - first] = true;
  }
  verdict.pick = 0;
  if (place.subgame == 0) {
    verdict.pick = solved.picks[place.node] - first;
    const auto lingers = [&](std::uint32_t edge) {
      return solved.circling[edge] || solved.terminations[subgame.targets[edge]] != Ends;
    };
    for (std::uint32_t edge = first; solved.mayGoOn() && !lingers(solved.picks[place.node]) && edge < end;
         ++edge)
      verdict.stalls.push_back(lingers(edge));
  } else {
    while (verdict.pick + 1 < verdict.worths.size() &&
           !areTied(verdict.worths[verdict.pick], values[place.node]))
      ++verdict.pick;
  }
}

}  // namespace oddsworth::solve
