#pragma once

// Figures that are read off an output's rows and bins.

#include <optional>
#include <string>
#include <vector>

#include "oddsworth/measure.hpp"
#include "support/base/normal.hpp"

namespace oddsworth::odds {

/// A probability, with what is needed to word it honestly.
struct Chance {
  double p = 0;
  double error = 0;
  double records = 0;     ///< How many independent records a simulated chance rests on; 0 when it is exact.
  bool found = false;     ///< Some outcome fits, however rare.
  bool always = false;    ///< Every outcome that was found fits.
  double unresolved = 0;  ///< What was not followed, and might fall on either side.
  std::string fraction;
};

/// A row or a bin of an output.
struct Piece {
  double low = 0;
  double high = 0;
  double p = 0;
  double error = 0;
  const Row* row = nullptr;  ///< None for a bin.
};

/// The rows and bins, which must outlive them, in one ascending order.
std::vector<Piece> piecesOf(const Output& output);

const Output* findOutput(const Result& result, const std::string& label);
inline bool wasRecorded(const Output& output) { return !output.rows.empty() || !output.bins.empty(); }
bool isBool(const Output& output);
/// Ints or Reals.
bool isNumeric(const Output& output);
bool hasFractions(const Output& output);
/// On average, and apart from the plays that were not followed.
bool isOnceAPlay(const Output& output);

/// A chance of 0 that has the output's method. Its `records` allow for one play's not being independent.
Chance noChance(const Output& output, const Result& result);
/// The standard error of a share `p` of so many independent records, or 0 if there are none.
double errorOf(double p, double records);

bool fits(const Value& value, Measure::Test test, const Value& bound);
Chance chanceOf(const Output& output, const Result& result, Measure::Test test, const Value& bound);

/// The least value with `share` of the records at or below it. Nothing if that is among the unresolved.
std::optional<double> quantile(const Output& output, double share);

/// An outcome's chance in a wanted curve, and in an output.
struct Beside {
  Value outcome;
  double wanted = 0;
  double found = 0;
};
/// For each outcome that either has, in ascending order. The output is numeric.
std::vector<Beside> besideCurve(const std::vector<Row>& curve, const Output& output);

/// A chance, mean, sd, percentile or distance of this output, whatever the measure's label.
std::optional<Reading> readOutput(const Measure& measure, const Output& output, const Result& result);

}  // namespace oddsworth::odds
