#pragma once

// Sets finished ratings beside the levels that the table states. Nothing here has a say in a rating.

#include "oddsworth/ratings.hpp"
#include "questions/rating/tables.hpp"

namespace oddsworth::rating {

struct Levels {
  std::string heading;
  std::vector<std::pair<std::string, double>> byName;
};

/// From the column called `wanted`, or else one with a usual name for a level or a cost. Throws `Error` if
/// the one that is wanted has no number for any of the names.
Levels findLevels(const std::vector<Table>& tables, const std::vector<std::string>& names,
                  const std::string& wanted);

void compareWithLevels(Ratings& found, const Levels& levels);

}  // namespace oddsworth::rating
