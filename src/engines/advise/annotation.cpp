#include "engines/advise/annotation.hpp"

#include <algorithm>
#include <cmath>

#include "ir/passes/open_choices.hpp"
#include "language/compiler/terms.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::advise {
namespace {

using compiler::Annotated;
using ir::Op;

Annotated annotatedFor(const solve::BestPlay& best) {
  try {
    Annotated made = compiler::withTerms(*best.open().rules);
    for (ir::Function& function : made.program.functions) {
      passes::eraseNodes(function.body, [](const ir::Node& node) {
        return node.op == Op::Output || (node.op == Op::Show && !Annotated::termOf(node));
      });
    }
    made.program = game::withChoices(best.forTwoSides(made.program), best.knobs(), passes::Events::Kept);
    return made;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::Interrupted) throw;
    // Rules that are too large with their terms can still be told which option to prefer.
    return {best.open(), {}};
  }
}

// By the label of the `Choose` that they come before.
std::map<ir::Label, ir::Nodes> termsIn(ir::Function& play) {
  std::map<ir::Label, ir::Nodes> found;
  ir::visitRegionsInsideOut(play.body, [&](const ir::Region& region) {
    ir::Nodes terms;
    for (const ir::Node& node : region.nodes) {
      if (Annotated::termOf(node)) terms.push_back(node);
      if (node.op == Op::Choose) found[node.label] = std::exchange(terms, {});
    }
  });
  return found;
}

Slot answerFor(std::size_t option) { return option == Action::byDefault ? 0 : static_cast<Slot>(option) + 1; }

// Is given the inputs that the guide reads, and then, for a scorecard, the readings and the default.
class Follower final : public ir::Oracle {
 public:
  Follower(const Guide& guide, const Choice& choice, std::vector<std::size_t> places)
      : guide_(guide), choice_(choice), places_(std::move(places)) {}

  Slot answer(const Slot* arguments, Heap& /*heap*/) const override {
    thread_local std::vector<Slot> inputs;
    inputs.resize(choice_.kinds.size());
    for (const std::size_t place : places_) inputs[place] = *arguments++;
    Sighting sighting{&choice_, inputs.data()};
    if (guide_.scorecard) sighting.readings = toList(*arguments++);
    if (guide_.scorecard && guide_.scorecard->readsDefault())
      sighting.byDefault = placeAmong(optionsIn(inputs.data()), arguments);
    return answerFor(guide_.pick(sighting));
  }

 private:
  const Guide& guide_;
  const Choice& choice_;
  std::vector<std::size_t> places_;
};

// The variable that a criterion compares, if it is no more than a whole number or a flag between two bounds.
const Variable* plainVariable(const Choice& choice, const Criterion& criterion) {
  const Variable* variable = choice.find(criterion.feature.text);
  const auto isPlain = [](double bound) { return std::isinf(bound) || std::abs(bound) < 0x1p52; };
  return variable != nullptr && criterion.feature.variables == std::vector{variable->name} &&
                 isOneOf(variable->type->form, {ir::Type::Form::Int, ir::Type::Form::Bool}) &&
                 criterion.feature.isWhole && isPlain(criterion.low) && isPlain(criterion.high)
             ? variable
             : nullptr;
}

}  // namespace

std::size_t placeAmong(const List& options, const Slot* item) {
  for (std::size_t i = 0; i < options.length; ++i) {
    if (compareItems(*options.layout, options.item(i), item, options.stride) == 0) return i;
  }
  return 0;
}

Annotation::Annotation(const solve::BestPlay& best) {
  Annotated annotated = annotatedFor(best);
  program_ = std::move(annotated.program);
  std::map<ir::Label, ir::Nodes> terms = termsIn(program_.functions[0]);
  game::dropRecords(program_);
  std::map<ir::Label, Afterwards> afterwards = findAfterwards(program_);
  ir::visitNodes(program_.functions[0].body, [&](const ir::Node& node) {
    if (node.op == Op::Choose) choices_.push_back(choiceOf(program_, node, node.arguments, {}));
  });
  std::ranges::stable_sort(choices_, {}, [](const Choice& choice) { return choice.site->span.begin; });
  for (Choice& choice : choices_) {
    Parts& parts = parts_.emplace_back(Parts{std::move(terms[choice.label]), {}});
    for (const ir::Node& node : parts.terms) {
      const compiler::Term& term = annotated.terms[*Annotated::termOf(node)];
      choice.variables.push_back({term.text, term.type, choice.kinds.size(), term.denial, term.isTight});
      choice.kinds.insert(choice.kinds.end(), term.type->slots.begin(), term.type->slots.end());
    }
    if (choice.site->type->form != ir::Type::Form::Bool) parts.afterwards = afterwards[choice.label];
    choice.readings = parts.afterwards.readings;
    while (choices_[parts.topic].site->name != choice.site->name ||
           choices_[parts.topic].site->type != choice.site->type)
      ++parts.topic;
  }
}

std::size_t Annotation::numberOf(ir::Label choice) const {
  return static_cast<std::size_t>(std::ranges::find(choices_, choice, &Choice::label) - choices_.begin());
}

ir::Ids Annotation::valueOf(ir::Builder& build, std::size_t choice, std::size_t variable) const {
  const ir::Id list = build.expand(parts_[choice].terms[variable], {}, {Kind::List})[0];
  return passes::itemAt(build, list, build.whole(1), choices_[choice].variables[variable].type->slots);
}

ir::Program Annotation::withStops(const game::Settling& settling, std::vector<Stop>& stops) const {
  ir::Program made = program_;
  ir::Function& play = made.functions[0];
  game::settleChoices(play, settling, [&](ir::Builder& build, const ir::Node& node) {
    const std::size_t choice = numberOf(node.label);
    const auto stop = [&](ir::Builder& where, Stop meaning, ir::Ids handed) {
      stops.push_back(meaning);
      return where.op(Op::Decide, std::move(handed), Kind::Int, ir::MarkNumber(stops.size() - 1));
    };
    ir::Id wanted = stop(build, {Stop::Kind::Arrival, choice}, {node.arguments[1]});
    for (std::size_t i = 0; i < choices_[choice].variables.size(); ++i) {
      const auto tell = [&](ir::Builder& inside) {
        return ir::Ids{stop(inside, {Stop::Kind::Variable, choice, i}, valueOf(inside, choice, i))};
      };
      const ir::Id isWanted = build.op(Op::Equal, {wanted, build.whole(static_cast<Slot>(i) + 1)});
      wanted = build.when(isWanted, tell, {wanted})[0];
    }
    const ir::Ids handed{node.arguments[0], parts_[choice].afterwards.readAll(play, build, node)};
    return stop(build, {Stop::Kind::Pick, choice},
                ir::joined(handed, build.expand(node, {}, ir::kindsOf(play, node.results))));
  });
  return made;
}

// The solver can share a comparison among a whole range of positions, where it must put a question to each.
std::optional<ir::Id> Annotation::spellOut(const Guide& guide, const ir::Node& node, ir::Builder& build,
                                           const ir::Function& play) const {
  const std::size_t number = numberOf(node.label);
  const Choice& choice = choices_[number];
  const auto isPlain = [&](const Guide::Line& line) {
    return std::ranges::all_of(line.criteria,
                               [&](const Criterion& each) { return plainVariable(choice, each) != nullptr; });
  };
  if (guide.scorecard || choice.optionsVary || !std::ranges::all_of(guide.lines, isPlain))
    return std::nullopt;
  std::vector<Slot> inputs(choice.kinds.size());
  inputs[0] = play.values[node.arguments[0]].constant;
  ir::Id pick = build.whole(0);
  for (auto line = guide.lines.rbegin(); line != guide.lines.rend(); ++line) {
    ir::Id fits = build.whole(1);
    const auto require = [&](ir::Id low, ir::Id high) {
      fits = build.op(Op::And, {fits, build.op(Op::LessEqual, {low, high})});
    };
    for (const Criterion& criterion : line->criteria) {
      const auto variable =
          static_cast<std::size_t>(plainVariable(choice, criterion) - choice.variables.data());
      const ir::Id value = valueOf(build, number, variable)[0];
      if (!std::isinf(criterion.low))
        require(build.whole(static_cast<Slot>(std::ceil(criterion.low))), value);
      if (!std::isinf(criterion.high))
        require(value, build.whole(static_cast<Slot>(std::floor(criterion.high))));
    }
    pick =
        build.op(Op::Select, {fits, build.whole(answerFor(line->action.of({&choice, inputs.data()}))), pick});
  }
  return pick;
}

ir::Id Annotation::ask(const Guide& guide, const ir::Node& node, ir::Builder& build,
                       ir::Program& made) const {
  ir::Function& play = made.functions[0];
  if (const std::optional<ir::Id> pick = spellOut(guide, node, build, play)) return *pick;
  const std::size_t number = numberOf(node.label);
  const Choice& choice = choices_[number];
  ir::Ids handed{node.arguments[0]};
  std::vector<std::size_t> places{0};
  for (std::size_t i = 0; i < choice.variables.size(); ++i) {
    if (!guide.mentions(choice.variables[i].name)) continue;
    std::size_t place = choice.variables[i].input;
    for (const ir::Id id : valueOf(build, number, i)) {
      handed.push_back(id);
      places.push_back(place++);
    }
  }
  if (guide.scorecard) handed.push_back(parts_[number].afterwards.readAll(play, build, node));
  if (guide.scorecard && guide.scorecard->readsDefault())
    handed = ir::joined(handed, build.expand(node, {}, ir::kindsOf(play, node.results)));
  return build.op(Op::Ask, handed, Kind::Int,
                  made.link(std::make_shared<Follower>(guide, choice, std::move(places))));
}

ir::Program Annotation::amendedBy(const Tactic& tactic, Slot player) const {
  ir::Program made = program_;
  ir::Function& play = made.functions[0];
  ir::visitRegionsInsideOut(play.body, [&](ir::Region& region) {
    for (ir::Node& node : region.nodes) {
      const auto guide = node.op == Op::Choose ? tactic.find(topicOf(numberOf(node.label))) : tactic.end();
      if (guide == tactic.end()) continue;
      passes::overrideDefault(play, node, [&](ir::Builder& build) {
        const auto asked = [&](ir::Builder& inside) {
          return ir::Ids{ask(guide->second, node, inside, made)};
        };
        return build.when(build.op(Op::Equal, {node.arguments[1], build.whole(player)}), asked,
                          {build.whole(0)})[0];
      });
    }
  });
  return made;
}

}  // namespace oddsworth::advise
