#include "engines/solve/own_goals.hpp"
#include "runtime/play/preparer.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/passes/simplify.hpp"

namespace oddsworth::solve {
namespace {

using ir::Op;

bool isOwn(const ir::Node& node) { return node.op == Op::Goal && node.arguments.size() == 2; }

// Whose each goal is, where that is known before the play.
std::vector<std::optional<Slot>> ownersIn(const ir::Program& program) {
  std::vector<std::optional<Slot>> owners;
  for (const ir::Function& function : program.functions) {
    ir::visitNodes(function.body, [&](const ir::Node& node) {
      if (isOwn(node)) owners.push_back(constantOf(function, node.arguments[1]));
    });
  }
  return owners;
}

}  // namespace

ir::Program withGoalOf(Slot player, ir::Program program) {
  const double sign = ir::signOfGoal(*program.rules, player);
  for (ir::Function& function : program.functions) {
    passes::expandNodes(function, function.body, isOwn, [&](ir::Builder& build, ir::Node& goal) {
      const std::optional<Slot> owner = constantOf(function, goal.arguments[1]);
      if (owner.value_or(player) != player) return;
      const ir::Id nothing = build.zero(Kind::Real);
      ir::Id amount = goal.arguments[0];
      if (sign < 0) amount = build.op(Op::RealSubtract, {nothing, amount}, Kind::Real);
      if (!owner) {
        const ir::Id isTheirs = build.op(Op::Equal, {goal.arguments[1], build.whole(player)});
        amount = build.op(Op::Select, {isTheirs, amount, nothing}, Kind::Real);
      }
      goal.arguments = {amount};
      build.add(std::move(goal));
    });
  }
  return program;
}

ir::Program namingChoosers(ir::Program program) {
  ir::Function& play = program.functions[0];
  passes::expandNodes(play, play.body, game::isChoose, [&](ir::Builder& build, ir::Node& choice) {
    // A `by:` may be any number, but only so many players can have a goal.
    ir::Id player = choice.arguments[1];
    if (constantOf(play, player).value_or(ir::mostPlayers + 1) > ir::mostPlayers) {
      const ir::Id hasSeat = build.op(Op::LessEqual, {player, build.whole(ir::mostPlayers)});
      player = build.op(Op::Select, {hasSeat, player, build.whole(1)}, Kind::Int);
    }
    build.add({Op::Goal, choice.span, {build.zero(Kind::Real), player}});
    build.add(std::move(choice));
  });
  return program;
}

Slot lastFixedSeat(const ir::Program& program) {
  Slot last = 1;
  for (const std::optional<Slot> owner : ownersIn(program)) last = std::max(last, owner.value_or(1));
  return std::min(last, ir::mostPlayers);
}

std::optional<Slot> lastSeatIfFixed(const ir::Program& program) {
  const auto isFixed = [](const std::optional<Slot>& owner) { return owner.has_value(); };
  return std::ranges::all_of(ownersIn(program), isFixed) ? std::optional(lastFixedSeat(program))
                                                         : std::nullopt;
}

std::optional<ir::Program> withLiveGoals(const ir::Program& program, const ir::KnobValues& knobs) {
  using Line = ir::GoalLine;
  const auto areAll = [](const std::vector<Line>& lines, Line::Kind kind) {
    return std::ranges::count(lines, kind, &Line::kind) == std::ssize(lines);
  };
  std::vector<Line> lines = program.rules->goals;
  if (lines.empty() || areAll(lines, lines[0].kind)) return std::nullopt;
  std::vector<Span> live;
  runtime::MachinePreparer preparer;
  const ir::Program folded = passes::simplify(
      program, {.knobs = &knobs, .keepsChoices = true, .preparer = &preparer}, passes::RollOrder::Fixed);
  ir::visitProgram(folded, [&](const ir::Node& node) {
    if (node.op == ir::Op::Goal) live.push_back(node.span);
  });
  const auto isDead = [&](const Line& line) {
    return std::ranges::none_of(live, [&](Span span) {
      return span.file == line.span.file && span.begin <= line.span.begin && line.span.end <= span.end;
    });
  };
  if (std::erase_if(lines, isDead) == 0 || lines.empty()) return std::nullopt;
  auto rules = std::make_shared<ir::Rules>(*program.rules);
  rules->goalIsChance = areAll(lines, Line::Kind::Win);
  rules->goals = std::move(lines);
  ir::Program narrowed = program;
  narrowed.rules = std::move(rules);
  return narrowed;
}

ir::Program countingSeatsFrom(Slot player, ir::Program program) {
  for (ir::Function& function : program.functions) {
    passes::expandNodes(function, function.body, isOwn, [&](ir::Builder& build, ir::Node& goal) {
      const ir::Id counts = build.op(Op::LessEqual, {build.whole(player), goal.arguments[1]});
      goal.arguments = {build.op(Op::ToReal, {counts}, Kind::Real)};
      build.add(std::move(goal));
    });
  }
  return program;
}

ir::Program withOwnGoals(ir::Program program) {
  const ir::Rules& rules = *program.rules;
  const auto isSingle = [](const ir::Node& node) {
    return node.op == ir::Op::Goal && node.arguments.size() == 1;
  };
  for (ir::Function& function : program.functions) {
    passes::expandNodes(function, function.body, isSingle, [&](ir::Builder& build, const ir::Node& goal) {
      const ir::Id amount = goal.arguments[0];
      const ir::Id opposite = build.op(ir::Op::RealSubtract, {build.zero(Kind::Real), amount}, Kind::Real);
      for (const Slot player : {1, 2})
        build.add({ir::Op::Goal,
                   goal.span,
                   {ir::signOfGoal(rules, player) > 0 ? amount : opposite, build.whole(player)}});
    });
  }
  return program;
}

ir::Program betweenSides(const std::vector<Slot>& sides, ir::Program program) {
  constexpr Slot held = 3;
  // A player who keeps their number is then still the designer's own variable, which advice can name.
  if (sides == std::vector<Slot>{1, 2}) return withGoalOf(1, std::move(program));
  for (ir::Function& function : program.functions) {
    passes::expandNodes(function, function.body, game::isChoose, [&](ir::Builder& build, ir::Node& choice) {
      ir::Id side = build.whole(held);
      for (std::size_t i = 0; i < sides.size(); ++i) {
        const ir::Id isThem =
            build.op(ir::Op::Equal, {choice.arguments[1], build.whole(static_cast<Slot>(i) + 1)});
        side = build.op(ir::Op::Select, {isThem, build.whole(sides[i]), side});
      }
      choice.arguments[1] = side;
      build.add(std::move(choice));
    });
  }
  return withGoalOf(1, std::move(program));
}

}  // namespace oddsworth::solve
