// Outputs, notes and choices.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "language/compiler/compiler.hpp"
#include "oddsworth/result.hpp"
#include "support/base/timed_label.hpp"

namespace oddsworth::compiler {
namespace {

void renumberOutputs(ir::Region& region, const std::vector<std::size_t>& numbers) {
  for (ir::Node& node : region.nodes) {
    if (node.op == Op::Output) node.attribute = ir::SiteNumber(numbers[node.site()]);
    for (ir::Region& inner : node.regions) renumberOutputs(inner, numbers);
  }
}

}  // namespace

void Compiler::output(const Node& node, const Operand& recorded, const Node* label, const Node* moment) {
  noteEffects({.records = true});
  const Operand plain = summed(recorded);
  ir::OutputSite site{frame_->span, {label != nullptr ? "" : sourceOf(node.span)}, {}, plain.type};
  if (!isUnknown(plain) && plain.type != types_.none && types_.isUnsettled(plain.type)) unknown();
  Ids slots = label != nullptr ? readLabel(*label, site) : Ids{};
  if (moment != nullptr) {
    if (!types_.isScalar(plain.type) && !isUnknown(plain)) {
      refuse(node.span,
             fmt::format("only a number or a Bool can be followed over time, but this is {}",
                         phrase(plain.type)),
             isMaybe(plain.type) ? fmt::format("record it inside `if {} != none`", quote(node.span))
                                 : "give each number an `output` of its own");
    }
    slots.push_back(valueAs(*moment, types_.integer, "what follows `by`").id());
    site.pieces.back() += fmt::format("{}{} ", beforeClock, sourceOf(moment->span));
    site.labelTypes.push_back(types_.integer);
    site.pieces.emplace_back();
  } else if (label == nullptr && !frame_->loops.empty()) {
    reporter_.error(
        frame_->span, "an output inside a loop needs a label",
        fmt::format("write `output {0} as \"each\"` to pool every turn, `as \"turn {{i}}\"` to keep "
                    "them apart, or `output {0} by i` for one chart of them all",
                    quote(node.span)));
  }
  const bool isLabelled = label != nullptr || moment != nullptr;
  if (!isMaybe(plain.type) || plain.type == types_.none) return record(node, site, isLabelled, slots, plain);
  // Two statements under one label, so that the engines see a number as a number.
  Frame::Fork fork = frame_->fork(Op::If, {plain.id()}, 2);
  for (std::size_t branch = 0; branch < 2; ++branch) {
    frame_->enterBranch(fork, branch);
    record(node, site, isLabelled, slots, branch == 0 ? plain.part(1) : frame_->blank(types_.none));
    frame_->depart(fork.edges, nothing(), node.span);
  }
  merge(fork, Want::Unused, {});
}

// Adds the label's pieces to the site, and gives the slots of the values between them.
Ids Compiler::readLabel(const Node& label, ir::OutputSite& site) {
  if (const Variable* named = label.is(Form::Name) ? findVariable(label.name) : nullptr;
      named != nullptr && named->type != types_.text && named->type != types_.unknown) {
    refuse(label.span, fmt::format("a label must be Text, but `{}` is {}", label.name, phrase(named->type)),
           fmt::format("put it in quotes: `as \"{0}\"`, or `as \"{{{0}}}\"` for its value", label.name));
    return {};
  }
  Ids slots;
  const Scoped scoped(label_, &label);
  for (const Node* piece : label.is(Form::Interpolation) ? label.items : std::vector{&label}) {
    if (piece->is(Form::Text)) {
      site.pieces.back() += piece->text;
      continue;
    }
    const Operand part = piece == &label ? valueAs(*piece, types_.text, "a label") : inFormat(*piece, false);
    site.labelTypes.push_back(part.type);
    site.pieces.emplace_back();
    slots = joined(std::move(slots), part.ids);
  }
  return slots;
}

void Compiler::record(const Node& node, ir::OutputSite site, bool isLabelled, const Ids& label,
                      const Operand& value) {
  if (reading_.isOnlyChecking) return;
  site.type = value.type;
  std::vector<Type> types = site.labelTypes;
  types.push_back(site.type);
  const auto [entry, added] = reading_.sites.try_emplace({&node, std::move(types)}, reading_.outputs.size());
  if (added) reading_.outputs.push_back({std::move(site), scope_.file->rank, isLabelled});
  frame_->emit(Op::Output, joined(label, value.ids), {}, ir::SiteNumber(entry->second));
}

// Functions are compiled when first called, so their outputs were not found in source order.
void Compiler::arrangeOutputs() {
  std::vector<OutputPlan>& plans = reading_.outputs;
  std::vector<std::size_t> order(plans.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(plans[a].rank, plans[a].site.span.begin) <
           std::pair(plans[b].rank, plans[b].site.span.begin);
  });
  std::map<std::string, const ir::OutputSite*> labelled;
  for (const std::size_t i : order) {
    const ir::OutputSite& site = plans[i].site;
    if (!plans[i].isLabelled || site.pieces.size() > 1) continue;
    const ir::OutputSite& first = *labelled.try_emplace(site.pieces[0], &site).first->second;
    if (types_.widest(first.type, site.type) != nullptr) continue;
    reporter_.error(Cause::WrongType, site.span,
                    fmt::format("\"{}\" records {} here, but {} on line {}", site.pieces[0],
                                phrase(site.type), phrase(first.type), rules_->sources.line(first.span)),
                    "give each its own label");
  }
  std::map<std::string, int> uses;
  std::vector<std::size_t> numbers(plans.size());
  for (const std::size_t i : order) {
    ir::OutputSite site = plans[i].site;
    const bool isOtherHalf =
        site.type == types_.none && !rules_->outputs.empty() && rules_->outputs.back().span == site.span;
    if (isOtherHalf && !plans[i].isLabelled) {
      site.pieces = rules_->outputs.back().pieces;
    } else if (!plans[i].isLabelled) {
      const std::string text = site.pieces[0];
      do {
        if (++uses[text] > 1) site.pieces[0] = fmt::format("{} ({})", text, uses[text]);
      } while (labelled.contains(site.pieces[0]));
    }
    numbers[i] = rules_->outputs.size();
    rules_->outputs.push_back(std::move(site));
  }
  for (ir::Function& function : program_.functions) renumberOutputs(function.body, numbers);
}

Operand Compiler::note(Call& /*call*/, const Bound& bound) {
  noteEffects({.speaks = true});
  const Scoped loud(quiet_, false);
  show(Event::Kind::Note, [&] {
    const auto sealed = seal("`note`", false);
    if (bound[0]->isPending() && bound[0]->node->is(Form::Interpolation)) return told(*bound[0]->node);
    return evaluateAs(*bound[0], types_.text, "a note").id();
  });
  return nothing();
}

// library/prelude/display.odds writes the event's text.
Operand Compiler::display(Call& call, const Bound& /*bound*/) {
  noteEffects({.speaks = true});
  const Scoped loud(quiet_, false);
  show(call.name.starts_with("draw_") ? Event::Kind::Board : Event::Kind::Overview, [&] {
    const auto sealed = seal(fmt::format("`{}`", call.name), false);
    const Operand text = callFunction({files_.library(call.name)[0], &files_.prelude()}, call);
    return text.type == types_.text ? text.id() : frame_->text("");
  });
  return nothing();
}

Operand Compiler::choose(Call& call, const Bound& bound) {
  Frame& frame = *frame_;
  Argument* const listed = bound[0];
  Argument* const named = bound[1];
  Argument* const by = bound[2];
  for (Argument& argument : call.arguments) {
    if (&argument == listed) evaluatePresent(argument);
    if (&argument == by) evaluateAs(argument, types_.integer, "the player in `by:`");
  }
  const Operand offered =
      listed != nullptr
          ? *listed->value
          : Operand{types_.listOf(types_.boolean),
                    {frame.listOp(Op::MakeList, {frame.integer(0), frame.integer(1)}, Layout::ints())}};
  if (!isList(offered.type) || itemOf(offered.type) == types_.unknown) {
    if (offered.type == types_.text) {
      refuse(listed->span, "`choose` needs a list of options, but this is a Text",
             fmt::format("to name a yes-or-no choice, write `name: {}`", quote(listed->span)));
    } else if (!isList(offered.type)) {
      wrongSort(call.name, "a list", *listed);
    }
    return abandon(call);
  }
  // A position would mean nothing to a player, so each is offered with its item's name.
  const std::optional<Operand> items = namedItems(itemOf(offered.type));
  const auto withNames = [&](std::string_view function, const Operand& positions) {
    return items ? library(function, {ready(*items), ready(positions)}) : positions;
  };
  const Operand options = withNames("_with_names", offered);
  std::string name = fmt::format("line {}", rules_->sources.line(call.span));
  if (named != nullptr) {
    const std::optional<Slot> text =
        frame.constantOf(evaluateAs(*named, types_.text, "a choice's name").id());
    if (text) name = oddsworth::textOf(*toList(*text));
    if (!text)
      reporter_.error(named->span, "a choice's name must be a fixed text",
                      "write it out in quotes, without braces");
  }
  const Id player = by != nullptr ? by->value->id() : frame.integer(1);
  require(frame.isPositive(player), "players are numbered from 1", "give `by:` a number that is 1 or more");
  require(frame.isPositive(frame.intOp(Op::Length, offered.ids)), "there are no options to choose from",
          "test the list's `.size()` first, or add an option such as passing");

  const Type item = itemOf(options.type);
  std::size_t site = 0;
  if (!reading_.isOnlyChecking) {
    const auto isIt = [&](const ir::ChoiceSite& known) {
      return known.span == call.span && known.type == item;
    };
    site = static_cast<std::size_t>(std::find_if(rules_->choices.begin(), rules_->choices.end(), isIt) -
                                    rules_->choices.begin());
    reporter_.spend(site / 8, call.span);
    if (site == rules_->choices.size())
      rules_->choices.push_back({name, call.span, item, bound[3] != nullptr});
  }
  noteEffects({.records = true});
  if (beforeChoice_) beforeChoice_(by, bound[3]);
  Builder::Open open = frame.open(Op::Choose, {options.id(), player}, 1, ir::SiteNumber(site));
  frame.enter(open);
  frame.leave(Op::Exit, open.node.label,
              withNames("_with_name", chooseDefault(bound[3], offered, listed == nullptr)).ids);
  const Operand picked{item, frame.close(open, item->slots)};
  show(Event::Kind::Choice,
       [&] {
         const Id text = concat({frame.text(name + " → "), shown(items ? picked.part(1) : picked)});
         return by != nullptr ? concat({frame.text("player "), textOf(*by->value), frame.text(": "), text})
                              : text;
       },
       {picked.type, joined({player}, picked.ids)});
  return items ? Operand{itemOf(offered.type), {picked.ids[0]}} : picked;
}

Operand Compiler::chooseDefault(Argument* given, const Operand& options, bool yesOrNo) {
  const Type item = itemOf(options.type);
  if (given == nullptr) {
    const Operand index = rollDie({types_.integer, {frame_->intOp(Op::Length, options.ids)}});
    return frame_->item(Op::Get, options, index.id(), item);
  }
  const auto sealed = seal("a `default:`");
  const Scoped span(frame_->span, given->span);
  const Operand picked = evaluateAs(*given, item, "the default");
  if (yesOrNo) return picked;
  frame_->when(contains(options, picked, given->span), false, [&] {
    const Id message =
        concat({frame_->text("the default ("), shown(picked), frame_->text(") is not among the options")});
    frame_->leave(
        Op::Fail, 0,
        {message,
         frame_->text("make the default pick from the same list, as with `.first()` or `.max_by(...)`")});
  });
  return picked;
}

}  // namespace oddsworth::compiler
