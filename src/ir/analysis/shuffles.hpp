#pragma once

#include "ir/analysis/patterns.hpp"

namespace oddsworth::ir {

/// Whether it is a `For` that does nothing but draw a card and add it to a list, as `shuffled` does.
inline bool dealsIntoList(const Node& loop) {
  if (loop.op != Op::For || carriedCount(loop) != 2) return false;
  const Region& body = loop.regions[0];
  if (body.nodes.size() != 3 || body.nodes[0].op != Op::DrawOne || body.nodes[1].op != Op::Append)
    return false;
  const Node& draw = body.nodes[0];
  const Node& again = body.nodes[2];
  const std::size_t pool = draw.arguments[0] == body.parameters[1] ? 0 : 1;
  return draw.arguments[0] == body.parameters[1 + pool] &&
         body.nodes[1].arguments == joined({body.parameters[2 - pool]}, part(draw.results, 1)) &&
         again.op == Op::Again && again.label == loop.label && again.arguments[pool] == draw.results[0] &&
         again.arguments[1 - pool] == body.nodes[1].results[0];
}

}  // namespace oddsworth::ir
