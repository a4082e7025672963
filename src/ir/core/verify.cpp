// Checks what every pass relies on: each value is defined once and used only where it can be seen, regions
// end properly, and jumps, calls and attributes fit their targets. It does not follow the layouts of lists.

#include <fmt/core.h>

#include <map>
#include <set>
#include <stdexcept>

#include "ir/core/edit.hpp"

namespace oddsworth::ir {
namespace {

using Kinds = std::vector<Kind>;

template <class... Allowed>
bool carries(const Node& node) {
  return (std::holds_alternative<Allowed>(node.attribute) || ...);
}

bool hasItsAttribute(const Program& program, const Node& node) {
  using None = std::monostate;
  const auto isSiteAmong = [&](const auto& sites) {
    return carries<SiteNumber>(node) && node.site() < sites.size();
  };
  if (isOnOneSlot(node.op)) return carries<ItemSlot>(node);
  if (familyOf(node.op) == OpFamily::Chance) return carries<None, RollPlace, PlanRole>(node);
  switch (node.op) {
    case Op::Math: return carries<MathFunction>(node);
    case Op::Compare: return carries<Reals>(node);
    // A deck's count of the kinds in a layer is marked, as it has no bearing on the cards that are dealt.
    case Op::Length: return carries<None, PoolsRead>(node);
    case Op::Sort: return carries<KeySlots>(node);
    case Op::Block: return carries<None, PlanRole>(node);
    case Op::Groups: return carries<PoolsRead>(node) && node.pools() <= node.arguments.size();
    case Op::Call: return carries<Callee>(node) && node.callee() < program.functions.size();
    case Op::Fail: return carries<None, Failure>(node);
    case Op::Knob:
    case Op::OpenKnob: return isSiteAmong(program.rules->knobs);
    case Op::Output: return isSiteAmong(program.rules->outputs);
    case Op::Choose: return isSiteAmong(program.rules->choices);
    case Op::Show: return carries<Event::Kind, TermNumber, MarkNumber>(node);
    case Op::Scope:
    case Op::See: return carries<Sight>(node);
    case Op::Decide: return carries<MarkNumber>(node);
    case Op::Ask: return carries<OracleNumber>(node) && numberIn(node.attribute) < program.oracles.size();
    case Op::Stop: return carries<StopSite>(node);
    default: return carries<None>(node);
  }
}

class Verifier {
 public:
  Verifier(const Program& program, const Function& function)
      : program_(program), function_(function), states_(function.values.size(), State::Undefined) {}

  std::string problem() {
    targets_[functionLabel] = {function_.results, std::nullopt};
    region(function_.body);
    return problem_;
  }

 private:
  enum class State { Undefined, Visible, Gone };
  struct Target {
    Kinds exit;
    std::optional<Kinds> again;
  };

  void need(bool holds, const Node* node, std::string_view what) {
    if (holds || !problem_.empty()) return;
    problem_ =
        fmt::format("in {}, {}: {}", function_.name, node != nullptr ? nameOf(node->op) : "a region", what);
  }

  Kinds kinds(const Ids& ids, std::size_t from = 0) const {
    Kinds found;
    for (std::size_t i = from; i < ids.size(); ++i) found.push_back(function_.kind(ids[i]));
    return found;
  }

  void define(const Ids& ids, const Node* node) {
    for (const Id id : ids) {
      if (states_[id] != State::Undefined || function_.isConstant(id))
        need(false, node, fmt::format("redefines %{}", id));
      states_[id] = State::Visible;
    }
  }

  void region(const Region& region) {
    define(region.parameters, nullptr);
    need(!region.nodes.empty(), nullptr, "is empty");
    for (const Node& inner : region.nodes) {
      const bool leaves = (traitsOf(inner.op) & Leaves) != 0;
      need(leaves == (&inner == &region.nodes.back()), &inner,
           "only a region's last node leaves, and it must");
      node(inner);
    }
    for (const Id id : region.parameters) states_[id] = State::Gone;
    for (const Node& inner : region.nodes) {
      for (const Id id : inner.results) states_[id] = State::Gone;
    }
  }

  Target targetOf(const Node& node) {
    Target target{kinds(node.results), std::nullopt};
    if (node.op == Op::Show) target.exit = {Kind::List};
    if (node.op == Op::Map || node.op == Op::Rolls) {
      target.exit.assign(node.layout->kinds.begin(), node.layout->kinds.end() - 1);
    }
    if (isLoop(node)) {
      const Kinds carried = kinds(node.arguments, firstCarriedArgument(node));
      const Ids& parameters = node.regions[0].parameters;
      need(parameters.size() >= carried.size() &&
               kinds(parameters, parameters.size() - carried.size()) == carried,
           &node, "parameters differ from what it carries");
      need(node.op == Op::Loop || target.exit == carried, &node, "results differ from what it carries");
      target.again = carried;
    }
    return target;
  }

  void jump(const Node& node) {
    const auto target = targets_.find(node.label);
    need(target != targets_.end(), &node, fmt::format("@{} does not enclose it", node.label));
    if (target == targets_.end()) return;
    const Kinds given = kinds(node.arguments);
    need(node.op == Op::Exit ? target->second.exit == given : target->second.again == given, &node,
         fmt::format("gives @{} the wrong values", node.label));
  }

  void node(const Node& node) {
    if (!hasItsAttribute(program_, node)) return need(false, &node, "has the wrong attribute");
    for (const Id id : node.arguments) {
      if (!function_.isConstant(id) && states_[id] != State::Visible)
        need(false, &node, fmt::format("cannot see %{}", id));
    }
    if (isPrimitive(node.op)) need(node.results.size() == 1, &node, "must have one result");
    if (isOnNumbers(node.op)) {
      const Kind wanted =
          familyOf(node.op) == OpFamily::Int || node.op == Op::ToReal ? Kind::Int : Kind::Real;
      for (const Id id : node.arguments)
        need(function_.kind(id) == wanted, &node, "has an argument of the wrong kind");
    }
    // A pass may run the code of a die once for many dice.
    if (familyOf(node.op) == OpFamily::Chance && !node.regions.empty())
      need(!holds(node, Op::Choose) && !holds(node, Op::Decide), &node, "has a choice inside it");
    if (node.op == Op::Exit || node.op == Op::Again) jump(node);
    if (node.op == Op::Call) {
      const Function& callee = program_.functions[node.callee()];
      need(callee.body.parameters.size() == node.arguments.size() && callee.results == kinds(node.results),
           &node, "does not fit its function");
    }
    if (!node.regions.empty()) {
      need(node.label < function_.labels && labels_.insert(node.label).second, &node, "reuses a label");
      targets_[node.label] = targetOf(node);
      for (const Region& inner : node.regions) region(inner);
      targets_.erase(node.label);
    }
    define(node.results, &node);
  }

  const Program& program_;
  const Function& function_;
  std::vector<State> states_;
  std::map<Label, Target> targets_;
  std::set<Label> labels_{functionLabel};
  std::string problem_;
};

}  // namespace

std::string verify(const Program& program) {
  for (const Function& function : program.functions) {
    if (std::string problem = Verifier(program, function).problem(); !problem.empty()) return problem;
  }
  return {};
}

#ifdef NDEBUG
std::atomic<bool> verifiesEveryPass = false;
#else
std::atomic<bool> verifiesEveryPass = true;
#endif

void afterPass(std::string_view pass, const Program& program) {
  if (!verifiesEveryPass.load(std::memory_order_relaxed)) return;
  if (const std::string problem = verify(program); !problem.empty())
    throw std::logic_error(fmt::format("after {}, {}", pass, problem));
}

}  // namespace oddsworth::ir
