#pragma once

// Names the folds that are kept in place of a list, as advice and `--explain` speak of values by their names.

#include <string>
#include <utility>
#include <vector>

#include "engines/plan/fold_search.hpp"
#include "ir/core/program.hpp"

namespace oddsworth::plan {

using NewNames = std::vector<std::pair<std::string, const Type*>>;

/// Fills in the `names` of a list whose folds are known. They are not among the rules' until `addNames`.
void nameFolds(const Rules& rules, const Function& function, FoldedList& variable, NewNames& names);

void addNames(Program& program, const NewNames& names);

}  // namespace oddsworth::plan
