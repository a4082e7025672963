#include "engines/exact/row_stepper.hpp"

#include <algorithm>

#include "ir/analysis/patterns.hpp"
#include "ir/core/evaluate.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::exact {
namespace {

using ir::Op;

// A longer step is left to the machine, which is quicker and knows when to give up.
constexpr std::uint64_t mostNodesInAStep = 1000;
constexpr std::uint64_t nodesPerUnit = 5;

Line operator-(Line a, Line b) { return {a.start - b.start, a.slope - b.slope}; }

}  // namespace

RowStepper::RowStepper(Stepper& stepper, std::uint32_t function, math::Meter& meter)
    : stepper_(stepper),
      function_(stepper.plan().program.functions[function]),
      firstStop_(stepper.plan().routines[function].first),
      meter_(meter),
      stops_(stepper.plan().routines[function].end - firstStop_),
      owners_(function_.labels),
      values_(function_.values.size()) {
  meter.spend(values_.size() / 2);
  for (ir::Id id = 0; id < values_.size(); ++id) {
    const ir::ValueInfo& info = function_.values[id];
    if (info.isConstant) values_[id] = {{stepper.interner().intern(info.kind, info.constant)}, UINT64_MAX};
  }
  ir::visitNodes(function_.body, [&](const ir::Node& node) {
    if (!node.regions.empty()) owners_[node.label] = &node;
    if (node.op != Op::Stop) return;
    const std::uint32_t stop = ir::numberIn(node.attribute);
    const StopShape& shape = stepper.shape(stop);
    StopNode& made = stops_[stop - firstStop_] = {&node, ir::Ids(shape.registers.size())};
    for (std::size_t i = 0; i < shape.arguments.size(); ++i) {
      if (!shape.arguments[i].isConstant)
        made.columns[static_cast<std::size_t>(shape.arguments[i].value)] = node.arguments[i];
    }
    for (std::size_t i = 0; i < shape.live; ++i) made.columns[i] = shape.pause->live[i].value;
  });
}

std::uint32_t RowStepper::resume(std::uint32_t stop, const Line* key, const Line* results, Slot count) {
  const StopNode& from = stops_[stop - firstStop_];
  ++step_;
  further_ = count - 1;
  for (std::size_t i = 0; i < from.columns.size(); ++i) values_[from.columns[i]] = {key[i], step_};
  for (std::size_t i = 0; i < from.node->results.size(); ++i)
    values_[from.node->results[i]] = {results[i], step_};
  key_.clear();
  records_.clear();
  recorded_.clear();
  const std::optional<std::uint32_t> next = run(from.node + 1);
  return next ? *next : resumeAlone(stop, key, results);
}

std::uint32_t RowStepper::resumeAlone(std::uint32_t stop, const Line* key, const Line* results) {
  const StopShape& shape = stepper_.shape(stop);
  slots_.clear();
  for (std::size_t i = 0; i < shape.live; ++i) slots_.push_back(key[i].start);
  for (std::size_t i = 0; i < shape.results.size(); ++i) slots_.push_back(results[i].start);
  const std::uint32_t next = stepper_.resume(shape, slots_.data(), slots_.data() + shape.live);
  further_ = 0;
  key_.clear();
  recorded_.clear();
  for (std::size_t i = 0; i < stepper_.widest(); ++i) key_.push_back({stepper_.key()[i]});
  records_ = stepper_.records();
  for (const Stepper::Record& record : records_) {
    for (std::size_t i = 0; i < stepper_.recordKinds(record.site).size(); ++i)
      recorded_.push_back({stepper_.recordedSlots(record)[i]});
  }
  return stepper_.gain() != 0 ? Stepper::tooLarge : next;
}

std::optional<std::uint32_t> RowStepper::run(const ir::Node* node) {
  std::optional<std::uint32_t> next;
  std::uint64_t nodes = 0;
  for (; node != nullptr && nodes < mostNodesInAStep; ++nodes) {
    const ir::Node& now = *std::exchange(node, nullptr);
    switch (now.op) {
      case Op::Stop:
        if (const std::uint32_t stop = ir::numberIn(now.attribute);
            read(stops_[stop - firstStop_].columns, key_))
          next = stop;
        break;
      case Op::Block: node = now.regions[0].nodes.data(); break;
      case Op::If:
        if (const Value& test = values_[now.arguments[0]]; test.step >= step_) {
          if (test.slope != 0) further_ = 0;
          node = now.regions[test.start != 0 ? 0 : 1].nodes.data();
        }
        break;
      case Op::Loop:
        pass(now.arguments, 0, now.regions[0].parameters.data());
        node = startTurn(now);
        break;
      case Op::For:
        pass(now.arguments, 2, now.regions[0].parameters.data() + 1);
        values_[now.regions[0].parameters[0]] = values_[now.arguments[0]];
        node = startTurn(now);
        break;
      case Op::Exit:
      case Op::Again:
        if (now.label != ir::functionLabel) {
          node = jump(now);
        } else if (read(now.arguments, key_)) {
          next = Stepper::finished;
        }
        break;
      case Op::Output:
        records_.push_back({now.site(), recorded_.size()});
        if (read(now.arguments, recorded_)) node = &now + 1;
        break;
      default:
        if (evaluate(now)) node = &now + 1;
    }
  }
  meter_.spend(2 + nodes / nodesPerUnit);
  return next;
}

const ir::Node* RowStepper::jump(const ir::Node& node) {
  const ir::Node& owner = *owners_[node.label];
  if (node.op == Op::Exit) {
    pass(node.arguments, 0, owner.results.data());
    return &owner + 1;
  }
  const ir::Ids& parameters = owner.regions[0].parameters;
  pass(node.arguments, 0, parameters.data() + (owner.op == Op::For ? 1 : 0));
  if (owner.op == Op::For) {
    if (!values_[parameters[0]].isModest()) return nullptr;
    ++values_[parameters[0]].start;
  }
  return startTurn(owner);
}

const ir::Node* RowStepper::startTurn(const ir::Node& loop) {
  const ir::Region& body = loop.regions[0];
  if (loop.op == Op::Loop) return body.nodes.data();
  const Value counter = values_[body.parameters[0]];
  const Value last = values_[loop.arguments[1]];
  if (counter.step < step_ || last.step < step_ || !counter.isModest() || !last.isModest()) return nullptr;
  if (!isNegative(last - counter)) return body.nodes.data();
  pass(body.parameters, 1, loop.results.data());
  return &loop + 1;
}

// All at once, since a turn may swap two variables. The machine drops a value that no later step needs on
// this path, so a stale one is passed on as stale, and matters only if it is read.
void RowStepper::pass(const ir::Ids& from, std::size_t first, const ir::Id* to) {
  passing_.clear();
  for (std::size_t i = first; i < from.size(); ++i) passing_.push_back(values_[from[i]]);
  for (const Value& value : passing_) values_[*to++] = {value, std::min(value.step, step_)};
}

bool RowStepper::read(const ir::Ids& ids, std::vector<Line>& lines) const {
  for (const ir::Id id : ids) {
    if (values_[id].step < step_) return false;
    lines.push_back(values_[id]);
  }
  return true;
}

bool RowStepper::evaluate(const ir::Node& node) {
  const ir::Ids& in = node.arguments;
  if (!ir::isPrimitive(node.op) ||
      std::ranges::any_of(in, [&](ir::Id id) { return values_[id].step < step_; }))
    return false;
  const ir::Id result = node.results[0];
  if (node.op == Op::Select) {
    if (values_[in[0]].slope != 0) further_ = 0;
    values_[result] = {values_[in[values_[in[0]].start != 0 ? 1 : 2]], step_};
    return true;
  }
  if (ir::familyOf(node.op) == ir::OpFamily::Int) {
    if (const std::optional<Line> line = alongLine(node.op, values_[in.front()], values_[in.back()])) {
      values_[result] = {*line, step_};
      return true;
    }
  }
  if (function_.kind(result) == Kind::List) return false;
  slots_.clear();
  for (const ir::Id id : in) {
    if (values_[id].slope != 0) further_ = 0;
    slots_.push_back(values_[id].start);
  }
  try {
    values_[result] = {{ir::evaluate(node, function_.kind(in.back()), slots_.data(), heap_)}, step_};
    return true;
  } catch (const Fault&) {
    return false;
  }
}

// In the first state. The stretch ends where that would change.
bool RowStepper::isNegative(Line line) {
  if (line.start < 0 && line.slope > 0) further_ = std::min(further_, (-line.start - 1) / line.slope);
  if (line.start >= 0 && line.slope < 0) further_ = std::min(further_, line.start / -line.slope);
  return line.start < 0;
}

std::optional<Line> RowStepper::alongLine(Op op, Line a, Line b) {
  if (!a.isModest() || !b.isModest()) return std::nullopt;
  const auto truth = [](bool holds) { return Line{holds ? 1 : 0}; };
  switch (op) {
    case Op::Add: return Line{a.start + b.start, a.slope + b.slope};
    case Op::Subtract: return a - b;
    case Op::Less: return truth(isNegative(a - b));
    case Op::LessEqual: return truth(!isNegative(b - a));
    case Op::Equal: return truth(!isNegative(a - b) && !isNegative(b - a));
    case Op::NotEqual: return truth(isNegative(a - b) || isNegative(b - a));
    case Op::Min: return isNegative(a - b) ? a : b;
    case Op::Max: return isNegative(a - b) ? b : a;
    case Op::Abs: return isNegative(a) ? Line{} - a : a;
    case Op::Multiply:
      if (a.slope == 0) std::swap(a, b);
      if (b.slope != 0 || std::abs(b.start) > Line::steepest) return std::nullopt;
      return Line{a.start * b.start, a.slope * b.start};
    case Op::FloorDivide:
    case Op::Remainder: {
      if (b.slope != 0 || b.start <= 0) return std::nullopt;
      const Line rest{floorRemainder(a.start, b.start), a.slope % b.start == 0 ? 0 : a.slope};
      isNegative(rest);
      isNegative(rest - b);
      return op == Op::Remainder ? rest
                                 : Line{floorDivide(a.start, b.start), (a.slope - rest.slope) / b.start};
    }
    default: return std::nullopt;
  }
}

}  // namespace oddsworth::exact
