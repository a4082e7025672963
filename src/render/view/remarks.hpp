#pragma once

// What is said about results, beside their tables and charts. None of it is yet printable.

#include <string>
#include <vector>

#include "oddsworth/result.hpp"
#include "questions/measures/statistics.hpp"
#include "questions/wording/estimates.hpp"
#include "questions/wording/figures.hpp"
#include "support/base/collections.hpp"

namespace oddsworth::view {

using odds::wasRecorded, wording::figure, wording::percentage, wording::settingsOf, wording::wordsFor;

odds::Chance chanceOfTrue(const Output& output, const Result& result);
/// That a play records a conditional output.
odds::Chance chanceOfRecord(const Output& output, const Result& result);

inline std::string methodOf(Method method) { return method == Method::Exact ? "exact" : "simulated"; }
/// "exact", "exact to 1e-12" or "simulated".
std::string methodOf(const Output& output);
/// "exact", or "exact and simulated". Each method counts once.
std::string methodAmong(const std::vector<std::string>& methods);
/// "12.245", with its fraction or interval.
std::string meanText(const Output& output);
/// "mean 12.245", "sd 2.847", "median 12" and "range 3 to 18"; or the likeliest outcome, when `brief`.
std::vector<std::string> statisticsOf(const Output& output, const Result& result, bool brief);
/// Sentences without which the output's figures could mislead.
std::vector<std::string> caveatsOf(const Output& output, const Result& result);
/// Those of them that are about plays which were not followed.
std::vector<std::string> doubtsAbout(const Output& output);

/// Sentences about the whole report: how it was simulated, and whether plays end.
/// A table has no room to say beside each figure that it is exact.
std::vector<std::string> footnotesOf(const Report& report, bool asTable);

/// One `--explain` entry.
struct Account {
  std::string heading;
  std::vector<std::string> points;
};
/// Of the result that cost most.
std::vector<Account> accountsOf(const Report& report);

inline std::string_view wordsForEmpty(const Trace& trace) {
  return trace.isStory ? "This play has no story. Each `log` line in the rules adds to it."
                       : "Nothing was rolled or recorded.";
}
std::string_view kindOf(const Event& event);
std::string headingOf(const Trace& trace);

}  // namespace oddsworth::view
