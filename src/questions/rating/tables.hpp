#pragma once

// The rules' tables as plain text: those that they load, and the structs with names that they write out.

#include <string>
#include <vector>

#include "ir/core/program.hpp"

namespace oddsworth::rating {

struct Table {
  struct Column {
    std::string heading;
    std::vector<std::string> cells;
  };

  std::vector<std::string> names;
  std::vector<Column> columns;  ///< With those that no field reads, but none that holds lists.
  bool isLoadedByUser = false;
};

/// The loaded ones first.
std::vector<Table> tablesOf(const ir::Rules& rules);

}  // namespace oddsworth::rating
