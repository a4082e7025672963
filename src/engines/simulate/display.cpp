#include "engines/simulate/display.hpp"

#include <algorithm>
#include <utility>

#include "support/base/decimal.hpp"

namespace oddsworth::simulate {
namespace {

constexpr char betweenFields = 31;
constexpr std::size_t mostDrawn = 100'000;

std::optional<Board::Place> placeIn(const std::string& across, const std::string& down) {
  const std::optional<double> x = finiteNumberIn(across);
  const std::optional<double> y = finiteNumberIn(down);
  return x && y ? std::optional(Board::Place{*x, *y}) : std::nullopt;
}

}  // namespace

std::vector<std::string> fieldsOf(std::string_view event) {
  std::vector<std::string> fields(1);
  for (const char letter : event) {
    if (letter == betweenFields) fields.emplace_back();
    if (letter != betweenFields) fields.back() += letter;
  }
  return fields;
}

bool BoardKeeper::take(const std::string& event, std::uint64_t after) {
  const std::vector<std::string> fields = fieldsOf(event);
  if (fields[0] == "board") {
    using enum Board::Shape;
    const Board::Place size = placeIn(fields[1], fields[2]).value_or(Board::Place{});
    board.width = std::max(0.0, size.x);
    board.height = std::max(0.0, size.y);
    board.shape = board.width == 0 || board.height == 0 ? None
                  : fields[3].empty()                   ? Open
                  : fields[3] == "squares"              ? Squares
                  : fields[3] == "hexes"                ? Hexes
                                                        : FlatHexes;
    return true;
  }
  const bool isToken = fields[0] == "token";
  if (std::exchange(latest_[isToken ? fields[1] : event], event) == event) return true;
  if (board.tokens.size() + board.terrain.size() == mostDrawn) return false;
  const std::optional<Board::Place> at = placeIn(fields[2], fields[3]);
  if (isToken) {
    board.tokens.push_back({after, fields[1], fields[4], at, finiteNumberIn(fields[5]),
                            finiteNumberIn(fields[6]), fields[7], fields[8] == "true"});
  } else if (at) {
    board.terrain.push_back({fields[1], *at});
  }
  return true;
}

}  // namespace oddsworth::simulate
