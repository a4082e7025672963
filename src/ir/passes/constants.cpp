#include "ir/passes/constants.hpp"

#include <algorithm>

#include "ir/passes/simplify.hpp"

namespace oddsworth::passes {
namespace {

constexpr std::uint64_t stepsPerConstant = 20'000;
constexpr std::uint64_t stepsPerPreparation = 5'000'000;
// About as long as compiling a few functions takes.
constexpr std::uint64_t stepsBeforeHandingOver = 100'000;
constexpr int mostConstantsGivenUp = 3;

}  // namespace

bool isPreparation(const Function& function, const Node& node) {
  const auto isGivenAList = [&](const Node& call) {
    const auto isList = [&](Id id) { return function.kind(id) == Kind::List; };
    return call.op == Op::Call && std::ranges::any_of(call.arguments, isList);
  };
  return areConstant(function, node.arguments) && anyNode(node, isGivenAList);
}

std::optional<std::vector<Slot>> Constants::run(const Function& function, const Node& node,
                                                const EffectTable& effects,
                                                std::optional<PlacedFault>* fault) {
  if (!options_.runsConstants || givenUp_ >= mostConstantsGivenUp || !areConstant(function, node.arguments))
    return std::nullopt;
  const Effects found = effects.of(function, node);
  if (found.random || found.isBarrier() || !freeValues(function, node).empty()) return std::nullopt;
  try {
    std::optional<std::vector<Slot>> results = workOut(function, node);
    givenUp_ += results ? 0 : 1;
    return results;
  } catch (const PlacedFault& placed) {
    if (fault != nullptr && !placed.fault.tooLarge) *fault = placed;
    return std::nullopt;  // It is an error only if a play gets here.
  }
}

std::optional<std::vector<Slot>> Constants::workOut(const Function& function, const Node& node) {
  Preparer* preparer = options_.preparer;
  std::uint64_t steps = stepsPerConstant;
  if (isPreparation(function, node))
    steps = preparer != nullptr ? stepsBeforeHandingOver : stepsPerPreparation;
  try {
    return Walker(source_, heap_, nullptr, steps, options_.knobs).run(function, node);
  } catch (const OutOfSteps&) {
    return preparer != nullptr ? preparer->run(alone(function, node), interner_) : std::nullopt;
  }
}

// A program whose play runs the node and hands over its results.
Program Constants::alone(const Function& function, const Node& node) const {
  Program program = source_;
  Function& play = program.functions[0];
  play = {play.name, {}, {}, function.values, function.labels};
  play.body.nodes = {
      node, {Op::Decide, node.span, node.results, {}, {}, 0, MarkNumber(0)}, {Op::Exit, node.span}};
  return lowerForMachine(program, {.knobs = options_.knobs, .runsConstants = false});
}

}  // namespace oddsworth::passes
