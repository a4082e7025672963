// Procedure summaries. A summary is the distribution of a block's results. It is worked out once for each set
// of inputs, and then acts as one die. That pays when other values vary meanwhile, or when the same inputs
// come round again. Otherwise it only keeps states from merging, so such a block is left in place.

#include <algorithm>
#include <deque>

#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

bool goesThroughFaces(const Node& node) {
  return isLoop(node) && std::ranges::any_of(node.regions[0].nodes, [](const Node& inner) {
           return inner.op == Op::Stop && isOneOf(kindOf(inner), {StopKind::Split, StopKind::Deal});
         });
}

class Summariser {
 public:
  Summariser(Function& function, const EffectTable& effects, std::deque<Function>& functions,
             Techniques& techniques)
      : function_(function),
        effects_(effects),
        functions_(functions),
        techniques_(techniques),
        ranges_(function.values.size()) {}

  void run(Tactics tactics) {
    summarisesLoops_ = tactics.summarisesLoops;
    keepsEveryState_ = tactics.forSolver;
    playsInPlace_ = tactics.playsInPlace;
    measure(function_.body);
    now_ = 0;
    rewrite(function_.body, tactics.forSolver || !function_.body.parameters.empty());
  }

 private:
  struct LiveRange {
    std::uint32_t from = 0;
    std::uint32_t until = 0;
    bool varies = false;  // Between the states at one stop.
  };
  struct OpenLoop {
    std::uint32_t from = 0;
    Ids outerReads;
  };

  void noteUse(Id id) {
    ranges_[id].until = now_;
    // A value from outside a loop is needed until the loop's last turn.
    const auto loop = std::find_if(loops_.begin(), loops_.end(),
                                   [&](const OpenLoop& open) { return open.from > ranges_[id].from; });
    if (loop != loops_.end()) loop->outerReads.push_back(id);
  }

  // Returns whether anything in it varies.
  bool measure(const Region& region) {
    bool anyVaries = false;
    for (const Node& node : region.nodes) {
      ++now_;
      bool varies = (ir::traitsOf(node.op) & ir::Random) != 0 || node.op == Op::Call || node.op == Op::Decide;
      for (const Id id : node.arguments) {
        noteUse(id);
        varies = varies || ranges_[id].varies;
      }
      if (isLoop(node)) {
        loops_.push_back({now_, {}});
        const bool rolls = effects_.of(function_, node).random;
        const Ids& parameters = node.regions[0].parameters;
        for (std::size_t i = 0; i < parameters.size(); ++i) {
          define(parameters[i], varies || (rolls && i >= firstCarriedParameter(node)));
        }
      }
      for (const Region& inner : node.regions) varies = measure(inner) || varies;
      if (isLoop(node)) {
        for (const Id id : loops_.back().outerReads) ranges_[id].until = now_ + 1;
        loops_.pop_back();
      }
      for (const Id id : node.results) define(id, varies);
      anyVaries = anyVaries || varies;
    }
    return anyVaries;
  }

  void define(Id id, bool varies) {
    ranges_[id] = {now_, now_, varies};
    if (varies) varying_.push_back(id);
  }

  bool isWorthIt(const Node& block, const Ids& inputs, std::uint32_t end, bool repeats) const {
    std::size_t rolls = 0;
    bool reduces = false;
    bool playsOut = false;
    visitNodes(block.regions[0], [&](const Node& node) {
      if (node.op == Op::Block || isJump(node)) return;
      if (node.op == Op::Loop || node.op == Op::For) playsOut |= effects_.of(function_, node).random;
      const bool isRoll = (ir::traitsOf(node.op) & ir::Random) != 0 || node.op == Op::Call;
      rolls += isRoll && node.op != Op::Chance ? 1 : 0;
      reduces |= !isRoll && node.op != Op::Add && node.op != Op::Subtract && node.op != Op::Not &&
                 node.op != Op::SumOf;
      rolls += node.op == Op::If || isLoop(node) ? 1 : 0;
    });
    if (rolls == 0 || (rolls == 1 && !reduces)) return false;
    const bool othersVary = std::any_of(varying_.begin(), varying_.end(), [&](Id id) {
      return ranges_[id].from < now_ && ranges_[id].until > end && !contains(inputs, id);
    });
    // Played out in place, a loop merges the states that different inputs lead to. Its summaries cannot.
    const bool inputsVary =
        std::any_of(inputs.begin(), inputs.end(), [&](Id id) { return ranges_[id].varies; });
    if (summarisesLoops_) return true;
    if (playsInPlace_ && inputsVary && std::ranges::none_of(block.regions[0].nodes, goesThroughFaces))
      return false;
    if (!keepsEveryState_ && !playsOut && branchesOnState(block, inputs) &&
        (!othersVary || branchesOnState(block, block.results)))
      return false;
    return othersVary || (repeats && !(playsOut && inputsVary));
  }

  // As in `if heals { hero += d8 } else { troll -= d6 }`. It would need a summary for each state, while in
  // place each arm is told only its own number.
  bool branchesOnState(const Node& block, const Ids& values) const {
    const Node* only = &block;
    const auto rolls = [&](const Node& node) { return effects_.of(function_, node).random; };
    while (only->op == Op::Block && std::ranges::count_if(only->regions[0].nodes, rolls) == 1)
      only = &*std::ranges::find_if(only->regions[0].nodes, rolls);
    const auto isVariable = [&](Id id) {
      return ranges_[id].varies && function_.kind(id) == Kind::Int && function_.values[id].name != 0;
    };
    return only->op == Op::If && function_.body.parameters.empty() &&
           std::ranges::count_if(values, isVariable) > 1;
  }

  void rewrite(Region& region, bool repeats) {
    for (Node& node : region.nodes) {
      ++now_;
      std::uint32_t end = now_;
      for (const Region& inner : node.regions) end += static_cast<std::uint32_t>(sizeOf(inner));
      if (node.op == Op::Rolls || node.op == Op::SumOf) {
        outline(node, node.op == Op::Rolls          ? StopKind::Shares
                      : node.has(PlanRole::Guesses) ? StopKind::Guess
                                                    : StopKind::Sum);
      } else if (node.op == Op::Call && effects_.ofFunction(node.callee()).random) {
        node = stopNode(StopKind::Summary, node.span, node.arguments, node.results, node.callee());
      } else if (node.has(PlanRole::MaySummarise) && !isWholeBody(node) &&
                 isWorthIt(node, freeValues(function_, node), end, repeats)) {
        techniques_.push_back({node.span, "is worked out once for each input, with what follows from it"});
        outline(node, StopKind::Summary);
      } else {
        for (Region& inner : node.regions) rewrite(inner, repeats || isLoop(node));
      }
      now_ = end;
    }
  }

  // Its summary would be looked up by the same inputs as the function's own.
  bool isWholeBody(const Node& block) const {
    const Ids inputs = freeValues(function_, block);
    const Ids& parameters = function_.body.parameters;
    return !parameters.empty() &&
           std::all_of(parameters.begin(), parameters.end(), [&](Id id) { return contains(inputs, id); }) &&
           std::none_of(varying_.begin(), varying_.end(), [&](Id id) { return ranges_[id].from < now_; });
  }

  void outline(Node& node, StopKind kind) {
    const Ids inputs = freeValues(function_, node.regions[0]);
    const Layout* layout = node.layout;
    functions_.push_back(
        functionOf(function_, node.regions[0].nodes, node.label, inputs,
                   node.op == Op::Rolls ? faceKinds(*layout) : kindsOf(function_, node.results)));
    node = stopNode(kind, node.span, joined(node.arguments, inputs), node.results, functions_.size() - 1);
    node.layout = layout;
  }

  Function& function_;
  const EffectTable& effects_;
  std::deque<Function>& functions_;
  Techniques& techniques_;
  std::vector<LiveRange> ranges_;
  Ids varying_;
  std::vector<OpenLoop> loops_;
  std::uint32_t now_ = 0;
  bool summarisesLoops_ = false;
  bool keepsEveryState_ = false;
  bool playsInPlace_ = false;
};

}  // namespace

void summarise(Program& program, Tactics tactics, Techniques& techniques) {
  const EffectTable effects(program);
  std::deque<Function> functions(std::make_move_iterator(program.functions.begin()),
                                 std::make_move_iterator(program.functions.end()));
  for (std::size_t i = 0; i < functions.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    Summariser(functions[i], effects, functions, techniques).run(i == 0 ? tactics : Tactics{});
  }
  program.functions.assign(std::make_move_iterator(functions.begin()),
                           std::make_move_iterator(functions.end()));
}

}  // namespace oddsworth::plan
