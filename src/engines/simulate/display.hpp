#pragma once

// Reads the events that library/prelude/display.odds writes.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "oddsworth/result.hpp"

namespace oddsworth::simulate {

/// The first says which function wrote the event.
std::vector<std::string> fieldsOf(std::string_view event);

/// Builds a trace's board from its events.
class BoardKeeper {
 public:
  /// `after` is how many events the trace has so far. Returns false if the board is full.
  bool take(const std::string& event, std::uint64_t after);

  Board board;

 private:
  /// By token or by place. Rules may draw everything at every turn, and only the changes are kept.
  std::map<std::string, std::string> latest_;
};

}  // namespace oddsworth::simulate
