#include "engines/exact/varied_ops.hpp"

#include <algorithm>

#include "ir/core/evaluate.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::exact {
namespace {

using ir::Op;
using Values = VariedOps::Values;

// In slots. A longer list is not a table of players.
constexpr std::size_t mostItemSlots = 128;
constexpr double mostJoinedRows = 1 << 20;

bool isColumn(const Varied& value) { return value.form == Varied::Form::Column; }
bool isItems(const Varied& value) { return value.form == Varied::Form::Items; }
bool isPut(const Varied& value) { return value.form == Varied::Form::Put; }
bool isExtreme(const Varied& value) { return isPut(value) && isOneOf(value.op, {Op::Max, Op::Min}); }
bool isOrdering(const Varied& value) { return isPut(value) && !isExtreme(value); }
bool isShortList(const Varied& list) {
  return isItems(list) || (list.isKnown() && toList(list.slot)->slotCount() < mostItemSlots);
}

bool areApart(const Product& product, const Varied& a, const Varied& b) {
  return isColumn(a) && isColumn(b) && product.factorOf(a) != product.factorOf(b);
}

// The least and the most that a `Known` or a `Column` can be.
std::pair<Slot, Slot> boundsOf(const Product& product, const Varied& value) {
  if (value.isKnown()) return {value.slot, value.slot};
  return {product.columnOf(value).low, product.columnOf(value).high};
}

// The list operations that only move slots about.
bool movesSlots(const ir::Node& node, const Values& given) {
  switch (node.op) {
    case Op::MakeList: return !given.empty() && given.size() <= mostItemSlots;
    case Op::Set:
    case Op::Append: return isShortList(given[0]);
    case Op::Length:
    case Op::Get:
    case Op::Item:
    case Op::RemoveAt: return isItems(given[0]);
    case Op::Concat:
    case Op::Zip: return std::ranges::all_of(given, isShortList) && std::ranges::any_of(given, isItems);
    default: return false;
  }
}

}  // namespace

RowReader::RowReader(const Product& product, const Values& aligned) {
  for (const Varied& value : aligned) {
    if (!value.isKnown()) {
      factor = product.factorOf(value);
      weights_ = product.factors[*factor].weights.get();
      columns_.emplace_back(row_.size(), product.columnOf(value).values.data());
    }
    row_.push_back(value.slot);
  }
}

std::optional<Varied> VariedOps::apply(Product& product, const ir::Node& node, Values given) {
  if (movesSlots(node, given)) return onItems(product, node, given);
  if (node.op == Op::Select) {
    // This is how `max` and `min` look through a list.
    if (const Varied& test = given[0]; isOrdering(test)) {
      const Values sides{product.settled(test.parts[0]), product.settled(test.parts[1])};
      if (given[1] == sides[1] && given[2] == sides[0]) return extreme(product, Op::Max, sides);
      if (given[1] == sides[0] && given[2] == sides[1]) return extreme(product, Op::Min, sides);
    }
    if (!flatten(product, given[0])) return std::nullopt;
    const auto isNear = [&](const Varied& each) {
      return each.isKnown() || (isColumn(each) && !areApart(product, each, given[0]));
    };
    if (!std::ranges::all_of(given, isNear) && !pin(product, given[0])) return std::nullopt;
    if (given[0].isKnown()) return given[given[0].slot != 0 ? 1 : 2];
  }
  if (isOneOf(node.op, {Op::Max, Op::Min, Op::Less, Op::LessEqual}) &&
      std::ranges::none_of(given, isOrdering)) {
    if (node.op == Op::Max || node.op == Op::Min) {
      const auto fits = [&](const Varied& each) { return !isPut(each) || each.op == node.op; };
      if (std::ranges::all_of(given, fits)) return extreme(product, node.op, given);
    } else if (std::ranges::any_of(given, isExtreme) || areApart(product, given[0], given[1])) {
      return Varied{.form = Varied::Form::Put, .op = node.op, .parts = std::move(given)};
    }
  }
  if (!align(product, given,
             isOneOf(node.op, {Op::Add, Op::Subtract, Op::Multiply, Op::RealAdd, Op::RealSubtract})))
    return std::nullopt;
  return byRow(product, node, given);
}

// The greatest or least of them, with one part for each factor.
Varied VariedOps::extreme(Product& product, Op op, const Values& given) {
  Varied all{.form = Varied::Form::Put, .op = op};
  const auto add = [&](const Varied& more) {
    const auto near =
        std::ranges::find_if(all.parts, [&](const Varied& part) { return !areApart(product, part, more); });
    if (near == all.parts.end()) return all.parts.push_back(more);
    *near = byRow(product, op, *near, more);
  };
  for (const Varied& each : given) {
    // The greatest of a least and something else is left whole, to be worked out if it is ever needed.
    const bool opens = isPut(each) && each.op == op && std::ranges::none_of(each.parts, isPut);
    if (isPut(each) && !opens) return {.form = Varied::Form::Put, .op = op, .parts = given};
    for (const Varied& part : opens ? each.parts : Values{each}) add(product.settled(part));
  }
  return all.parts.size() == 1 ? all.parts[0] : all;
}

// `max(a, b) < 100` asks each part by itself.
std::optional<Varied> VariedOps::compareExtreme(Product& product, Op op, const Values& sides) {
  const bool isFirst = isExtreme(sides[0]);
  const Varied& all = sides[isFirst ? 0 : 1];
  const Slot deciding = (all.op == Op::Max) == isFirst ? 0 : 1;
  Values open;
  for (Varied part : all.parts) {
    if (!flatten(product, part)) return std::nullopt;
    const Varied answer = isFirst ? byRow(product, op, part, sides[1]) : byRow(product, op, sides[0], part);
    if (answer == Varied::known(deciding)) return answer;
    if (!answer.isKnown()) open.push_back(answer);
  }
  if (open.size() < 2) return open.empty() ? Varied::known(1 - deciding) : open[0];
  want(open[0]);
  return std::nullopt;
}

// Asks whether the part that can go furthest does so, until one part is sure to be the extreme.
bool VariedOps::flattenExtreme(Product& product, Varied& value) {
  Values parts = value.parts;
  if (!std::ranges::all_of(parts, [&](Varied& part) { return flatten(product, part); })) return false;
  const bool isMax = value.op == Op::Max;
  const auto beats = [&](Slot a, Slot b) { return isMax ? a > b : a < b; };
  const auto best = [&](const Varied& part) {
    return isMax ? boundsOf(product, part).second : boundsOf(product, part).first;
  };
  const auto worst = [&](const Varied& part) {
    return isMax ? boundsOf(product, part).first : boundsOf(product, part).second;
  };
  const Varied safest = *std::ranges::min_element(parts, beats, worst);
  std::erase_if(parts, [&](const Varied& part) { return !beats(best(part), worst(safest)); });
  parts.push_back(safest);
  value = extreme(product, value.op, parts);
  if (!isPut(value)) return true;
  const Varied furthest = *std::ranges::min_element(parts, beats, best);
  return want(byRow(product, Op::Equal, furthest, Varied::known(best(furthest))));
}

// Makes it `Known` or a `Column`.
bool VariedOps::flatten(Product& product, Varied& value) {
  if (isExtreme(value)) return flattenExtreme(product, value);
  if (isItems(value)) {
    std::vector<Slot> slots;
    for (Varied& part : value.parts) {
      if (!pin(product, part)) return false;
      slots.push_back(part.slot);
    }
    value = Varied::known(
        fromList(interner_.intern(value.layout, slots.data(), slots.size() / value.layout->stride)));
  } else if (isPut(value)) {
    Values sides = value.parts;
    const std::size_t other = isExtreme(sides[0]) ? 1 : 0;
    if (!flatten(product, sides[other])) return false;
    if (isExtreme(sides[1 - other]) && sides[other].isKnown()) {
      const std::optional<Varied> answer = compareExtreme(product, value.op, sides);
      if (answer) value = *answer;
      return answer.has_value();
    }
    if (!flatten(product, sides[1 - other])) return false;
    const auto [low, high] = boundsOf(product, sides[0]);
    const auto [otherLow, otherHigh] = boundsOf(product, sides[1]);
    if (high < otherLow || otherHigh < low) {
      value = Varied::known(high < otherLow ? 1 : 0);
      return true;
    }
    if (!align(product, sides)) return false;
    value = byRow(product, value.op, sides[0], sides[1]);
  }
  value = product.settled(value);
  return true;
}

bool VariedOps::pin(Product& product, Varied& value) {
  return flatten(product, value) && (value.isKnown() || want(value));
}

bool VariedOps::align(Product& product, Values& values, bool mayJoin) {
  if (!std::ranges::all_of(values, [&](Varied& value) { return flatten(product, value); })) return false;
  const auto first = std::ranges::find_if(values, isColumn);
  const auto second = std::find_if(first, values.end(),
                                   [&](const Varied& value) { return areApart(product, *first, value); });
  if (second == values.end()) return true;
  const Factor& a = product.factors[product.factorOf(*first)];
  const Factor& b = product.factors[product.factorOf(*second)];
  // Once joined, factors never part again.
  if (mayJoin && (isPastLoops || !a.lasts || !b.lasts) &&
      static_cast<double>(a.size()) * static_cast<double>(b.size()) <= mostJoinedRows) {
    product.join(product.factorOf(*first), product.factorOf(*second));
    return align(product, values, mayJoin);
  }
  const auto cases = [&](const Varied& value) { return product.columnOf(value).distinct().size(); };
  return want(cases(*first) <= cases(*second) ? *first : *second);
}

std::optional<Varied> VariedOps::onItems(Product& product, const ir::Node& node, Values& given) {
  if (node.op == Op::MakeList)
    return Varied{.form = Varied::Form::Items, .layout = node.layout, .parts = std::move(given)};
  const bool hasTwo = node.op == Op::Concat || node.op == Op::Zip;
  for (std::size_t i = 0; i < (hasTwo ? 2U : 1U); ++i) {
    if (given[i].isKnown()) given[i] = Varied::itemsOf(*toList(given[i].slot));
  }
  Values& slots = given[0].parts;
  const auto stride = static_cast<std::ptrdiff_t>(given[0].layout->stride);
  const std::ptrdiff_t length = std::ssize(slots) / stride;
  if (node.op == Op::Length) return Varied::known(length);
  if (node.op == Op::Append) {
    slots.insert(slots.end(), given.begin() + 1, given.end());
  } else if (node.op == Op::Concat) {
    slots.insert(slots.end(), given[1].parts.begin(), given[1].parts.end());
  } else if (node.op == Op::Zip) {
    Varied pairs{.form = Varied::Form::Items, .layout = node.layout};
    const auto other = static_cast<std::ptrdiff_t>(given[1].layout->stride);
    for (std::ptrdiff_t i = 0; i < std::min(length, std::ssize(given[1].parts) / other); ++i) {
      std::copy_n(slots.begin() + i * stride, stride, std::back_inserter(pairs.parts));
      std::copy_n(given[1].parts.begin() + i * other, other, std::back_inserter(pairs.parts));
    }
    return pairs;
  } else {
    if (!pin(product, given[1])) return std::nullopt;
    if (given[1].slot < 1 || given[1].slot > length) throw Fault{};
    const auto item = slots.begin() + static_cast<std::ptrdiff_t>(given[1].slot - 1) * stride;
    if (node.op == Op::RemoveAt) {
      slots.erase(item, item + stride);
    } else if (node.op == Op::Set) {
      item[static_cast<std::ptrdiff_t>(node.slot())] = given[2];
    } else {
      return product.settled(item[static_cast<std::ptrdiff_t>(node.slot())]);
    }
  }
  return std::move(given[0]);
}

Varied VariedOps::byRow(Product& product, Op op, const Varied& a, const Varied& b) {
  return byRow(product, {.op = op, .arguments = {0, 0}}, {a, b});
}

Varied VariedOps::byRow(Product& product, const ir::Node& node, const Values& aligned) {
  RowReader rows(product, aligned);
  Vector<Slot> results(rows.size());
  const bool makesList = !ir::isOnNumbers(node.op) && function_.kind(node.results[0]) == Kind::List;
  const auto each = [&](auto work) {
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = work(rows.read(i));
  };
  if (node.op == Op::Add) {
    each([](const Slot* row) { return addInts(row[0], row[1]); });
  } else if (node.op == Op::Subtract) {
    each([](const Slot* row) { return subtractInts(row[0], row[1]); });
  } else {
    const bool onNumbers = ir::isOnNumbers(node.op);
    const Kind last = onNumbers || aligned.empty() ? Kind::Int : function_.kind(node.arguments.back());
    each([&](const Slot* row) {
      const Slot result = ir::evaluate(node, last, row, heap_);
      if (!makesList) return result;
      math::Meter::note(0, 2 + toList(result)->slotCount() / 2);
      math::Meter::keepUp();
      const Slot kept = interner_.intern(Kind::List, result);
      heap_.release(toList(result));
      return kept;
    });
    math::Meter::note(0, results.size() / 4);
  }
  return rows.factor ? product.addColumn(*rows.factor, std::move(results), makesList)
                     : Varied::known(results[0], makesList);
}

}  // namespace oddsworth::exact
