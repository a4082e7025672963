#pragma once

#include "engines/simulate/ledger.hpp"

namespace oddsworth::simulate {

/// The plays that a ledger is for.
struct Played {
  std::uint64_t plays = 0;
  std::uint64_t unresolved = 0;  ///< Those of them that did not end.
  bool areOnlyLong = false;      ///< Those may have been going to end, and so are a tail that was cut.
};

/// The figures of each label that was recorded, in no particular order; or of `only` those.
std::vector<records::Tallied> summarise(const Ledger& ledger, Played played,
                                        const std::vector<std::string>& only = {});

/// Half the widest 95% interval of any chance that can be read off the output.
double widestInterval(const Output& output, std::uint64_t plays);

/// The mean of a label's numbers.
struct Mean {
  double value = 0;
  double records = 0;
  double plays = 0;     ///< That had any.
  double sd = 0;        ///< Of one record.
  double rawError = 0;  ///< Its standard error, without the correction for few plays.

  double error() const;
};

/// For an account that has only numbers, and at least one.
Mean meanOf(const Account& account);
std::uint64_t recordsOf(const Account& account);

}  // namespace oddsworth::simulate
