// Who wants what: `maximize`, `minimize`, `win` and `win_by`.

#include <fmt/core.h>

#include <algorithm>

#include "language/compiler/compiler.hpp"

namespace oddsworth::compiler {

using GoalKind = ir::GoalLine::Kind;

void Compiler::goal(const Node& node) {
  const Operand given = value(*node.value());
  Ids arguments = convert(number(given, node.value()->span, "a goal"), types_.real).ids;
  ir::GoalLine line{node.value()->span, node.maximizes() ? GoalKind::Maximize : GoalKind::Minimize};
  if (node.player() != nullptr) {
    const Id player = valueAs(*node.player(), types_.integer, "the player after `by`").id();
    const Scoped span(frame_->span, node.player()->span);
    requirePlayer(player, "give `by` the number of the player who wants this");
    line.player = frame_->constantOf(player);
    if (!node.maximizes()) arguments = {frame_->realOp(Op::RealSubtract, {frame_->real(0), arguments[0]})};
    arguments.push_back(player);
  }
  noteEffects({.records = true});
  if (reading_.isOnlyChecking) return;
  addGoalLine(line, node.nameSpan, node.player() != nullptr);
  rules_->goalIsChance = rules_->goals.size() == 1 && given.type == types_.boolean && frame_->loops.empty() &&
                         frame_->function.name == "play";
  if (node.player() == nullptr && !rules_->hasOwnGoals && rules_->goals[0].kind != line.kind) {
    reporter_.error(node.nameSpan, "one model cannot both `maximize` and `minimize`",
                    fmt::format("write `{} -({})`", node.maximizes() ? "minimize" : "maximize",
                                quote(node.value()->span)),
                    {*reading_.firstGoal, "the other is here"});
  }
  frame_->emit(Op::Goal, arguments, {});
}

void Compiler::addGoalLine(ir::GoalLine line, Span word, bool isOwn) {
  if (!reading_.firstGoal) {
    reading_.firstGoal = word;
    rules_->hasOwnGoals = isOwn;
  } else if (isOwn != rules_->hasOwnGoals) {
    reporter_.error(word, "one model cannot have both a single goal and goals by player",
                    "say whose each `maximize` or `minimize` is, as in `maximize score by 1`",
                    {*reading_.firstGoal, isOwn ? "this one is nobody's own" : "this one is by player"});
  }
  // A line in a function is compiled again for each set of argument types.
  if (std::ranges::count(rules_->goals, line.span, &ir::GoalLine::span) == 0) rules_->goals.push_back(line);
}

Operand Compiler::win(Call& call, const Bound& bound) {
  Frame& frame = *frame_;
  Operand winners;
  Id share = frame.real(1);
  if (call.name == "win") {
    winners = players(*bound[0], call.name);
  } else {
    const Operand scores = evaluate(*bound[0]);
    if (!isList(scores.type)) return abandon(call, "a list with each player's score", *bound[0]);
    const Id seats = frame.intOp(Op::Length, scores.ids);
    requirePlayer(seats, "give `win_by` one score for each player");
    winners = callAs("_leaders", call.name, {ready(scores)});
    if (isUnknown(winners)) return unknown();
    const Id ties = frame.realOp(Op::ToReal, {frame.intOp(Op::Length, winners.ids)});
    share = frame.realOp(Op::RealDivide, {share, ties});
    // The last player has a seat, even if they never choose or win.
    frame.emit(Op::Goal, {frame.real(0), seats}, {});
  }
  noteEffects({.records = true});
  if (reading_.isOnlyChecking || isUnknown(winners)) return nothing();
  addGoalLine({call.span, GoalKind::Win}, call.nameSpan, true);
  rules_->goalIsChance = static_cast<std::size_t>(std::ranges::count(
                             rules_->goals, GoalKind::Win, &ir::GoalLine::kind)) == rules_->goals.size();
  recordResult(call.span);
  frame.foldItems(winners, types_.nothing, [&](const Operand& winner, const Ids&) {
    frame.emit(Op::Goal, {share, winner.id()}, {});
    return Ids{};
  });
  return nothing();
}

void Compiler::declareResult() {
  reading_.result = &variable(&recordsResults_, Role::Var, {}, {}, types_.integer);
  frame_->declare(*reading_.result, {frame_->integer(0)});
}

void Compiler::recordResult(Span span) {
  // The variable must be declared at the start of the play, which takes another reading.
  if (!std::exchange(recordsResults_, true)) reporter_.learn();
  if (reading_.result == nullptr) return;
  const Cell cell{reading_.result, 0};
  const Id line = frame_->read(cell);
  frame_->when(frame_->isPositive(line), true, [&] {
    const Id message = concat(
        {frame_->text("this play already has a result, from line "), textOf({types_.integer, {line}})});
    frame_->leave(Op::Fail, 0,
                  {message, frame_->text("a play goes on after `win`, so `break` or `return` there; "
                                         "for several winners, write one list, as in `win([1, 3])`")});
  });
  frame_->write(cell, frame_->integer(rules_->sources.line(span)));
}

void Compiler::requirePlayer(Id player, std::string_view hint) {
  Frame& frame = *frame_;
  const Id exists = frame.intOp(
      Op::And,
      {frame.isPositive(player), frame.intOp(Op::LessEqual, {player, frame.integer(ir::mostPlayers)})});
  if (frame.constantOf(exists).value_or(0) != 0) return;
  frame.when(exists, false, [&] {
    const Id message =
        concat({frame.text("there is no player "), textOf({types_.integer, {player}}),
                frame.text(fmt::format(": players are numbered from 1, and up to {}", ir::mostPlayers))});
    frame.leave(Op::Fail, 0, {message, frame.text(hint)});
  });
}

// A player or a list of them, as a list with no repeats.
Operand Compiler::players(Argument& argument, std::string_view function) {
  const Type type = types_.listOf(types_.integer);
  Operand given = evaluatePresent(argument, type);
  if (areAlike(given.type, types_.summed(given.type))) given = summed(given);
  if (isUnknown(given)) return given;
  const Scoped span(frame_->span, argument.span);
  const std::string hint = "for nobody, write `[]`";
  if (given.type == types_.integer) {
    requirePlayer(given.id(), hint);
    return {type, {frame_->listOp(Op::MakeList, given.ids, Layout::ints())}};
  }
  if (!isList(given.type) || (given.type != type && !types_.isUnsettled(given.type))) {
    return refuse(argument.span,
                  fmt::format("`{}` needs a player's number or a list of them, but this is {}", function,
                              phrase(given.type)),
                  given.type == types_.boolean
                      ? fmt::format("write `if {} {{ [1] }} else {{ [] }}`", quote(argument.span))
                      : "players are numbered from 1, as in `2` or `[1, 3]`");
  }
  const Operand list = convert(given, type);
  // The loop changes no variable, so the check inside it need not know of the loop.
  frame_->foldItems(list, types_.nothing, [&](const Operand& player, const Ids&) {
    requirePlayer(player.id(), hint);
    return Ids{};
  });
  return library("distinct", {ready(list)});
}

}  // namespace oddsworth::compiler
