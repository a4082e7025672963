#include "questions/rating/rating.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "questions/measures/statistics.hpp"
#include "questions/odds/knob_values.hpp"
#include "questions/odds/question.hpp"
#include "questions/rating/league.hpp"
#include "questions/rating/levels.hpp"
#include "support/base/ascii.hpp"
#include "support/base/collections.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/normal.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth::rating {
namespace {

using Scale = Ratings::Scale;

/// Rates each row by the measure's own value, as a sweep would find it.
class Measurer {
 public:
  Measurer(const ir::Program& program, const Field& field, const Options& options, const Budget& budget)
      : program_(program),
        field_(field),
        options_(options),
        budget_(budget),
        shared_(program, options, budget, odds::SharedCode::Settings::Many),
        answers_(field.names.size()) {}

  std::optional<Error> run(Ratings& found) {
    std::optional<Error> stop;
    try {
      // Finding that a row is too large to work out exactly takes a second, so only the first is tried.
      answer(0);
      if (answers_[0]->result.method == Method::Simulate) options_.method = Method::Simulate;
      const unsigned threads = options_.memoryLimit ? 1 : threadCount(options_);
      options_.threads = 1;
      inParallel(answers_.size() - 1, threads,
                 [&](std::size_t job, unsigned /*thread*/) { answer(job + 1); });
    } catch (const Error& error) {
      if (!budget_.cancelled() && !budget_.outOfTime()) throw;
      stop = error;
    }
    std::vector<odds::Answer> finished;
    for (std::size_t row = 0; row < answers_.size(); ++row) {
      record(row, found);
      if (answers_[row]) finished.push_back(std::move(*answers_[row]));
    }
    options_.only.clear();
    found.report.notes = odds::gather(*program_.rules, std::move(finished), options_, false).notes;
    return stop;
  }

 private:
  void answer(std::size_t row) {
    budget_.check();
    Options options = options_;
    options.only = {field_.measureFor(row).label};
    const odds::Sites sites = odds::beginQuestion(*program_.rules, options);
    Interner interner;
    try {
      odds::Answer found = odds::answer(shared_, field_.setting({row}, {row}, interner), sites, options);
      if (found.interrupted) throw interruption();
      answers_[row] = std::move(found);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Fault) throw;
      answers_[row] = odds::Answer{.ruledOut = error.diagnostics()[0]};
    }
    budget_.report({"rows", ++done_, answers_.size()});
  }

  void record(std::size_t row, Ratings& found) const {
    const auto leaveUnrated = [&](Diagnostic why) {
      found.unrated.push_back({field_.names[row], std::move(why)});
    };
    const std::optional<odds::Answer>& answer = answers_[row];
    if (!answer) return leaveUnrated(diagnose(Cause::Interrupted, "it was not reached"));
    if (answer->ruledOut) return leaveUnrated(*answer->ruledOut);
    const Measure measure = field_.measureFor(row);
    const Result& result = answer->result;
    const std::optional<Reading> reading = read(measure, result);
    if (!reading)
      return leaveUnrated(
          diagnose(Cause::NeverHappened, fmt::format("no play gave `{}` a value", measure.text)));
    if (!reading->bounded)
      return leaveUnrated(diagnose(Cause::Unsettled, fmt::format("`{}` has not settled", measure.text)));
    const Output* output = odds::findOutput(result, measure.label);
    const bool isChance = output == nullptr
                              ? result.goal && result.goal->isChance
                              : measure.kind == Measure::Kind::Chance ||
                                    (measure.kind == Measure::Kind::Mean && odds::isBool(*output));
    Estimate value{reading->value, reading->error, isChance,
                   result.plays.has_value() && result.method != Method::Exact};
    if (output != nullptr) value.isSampled = output->method == Method::Simulate;
    if (isChance && value.isSampled && value.error == 0)
      value.error = unseenRecords / intervalErrors / static_cast<double>(result.plays.value_or(1));
    const auto end = [&](double side) {
      const double at = value.value + side * intervalErrors * value.error;
      return isChance ? std::clamp(at, 0.0, 1.0) : at;
    };
    found.ratings.push_back({field_.names[row], value, end(-1), end(1)});
    if (!value.isSampled) return;
    Result& all = found.report.results[0];
    all.plays = all.plays.value_or(0) + result.plays.value_or(0);
    all.seed = options_.seed;
  }

  const ir::Program& program_;
  const Field& field_;
  Options options_;
  const Budget& budget_;
  odds::SharedCode shared_;
  std::vector<std::optional<odds::Answer>> answers_;
  std::atomic<std::size_t> done_ = 0;
};

std::string unitAmong(const Field& field, const std::string& wanted) {
  if (wanted.empty()) return wanted;
  if (field.scale != Scale::Points)
    refuse(Cause::BadOption, "only rules in which several can fight one have a unit", leaveOut("unit"));
  for (const std::string& name : field.names) {
    if (lowered(name) == lowered(wanted)) return name;
  }
  refuse(Cause::BadOption, fmt::format("there is no row called `{}`", wanted),
         didYouMean(wanted, field.names));
}

void checkContestOptions(const Options& options) {
  if (odds::leavesDefaults(options)) {
    refuse(Cause::BadOption, "the contests of a rating are played with the rules' own tactics",
           leaveOut(options.best        ? "best"
                    : options.lookAhead ? "look_ahead"
                                        : "seats"));
  }
  if (options.method == Method::Exact)
    refuse(Cause::BadOption, "the contests of a rating are always simulated", leaveOut("method", "exact"));
}

[[noreturn]] void refuseAll(const Ratings& found) {
  // Where only one row can be played, its lack of a rival is not the trouble.
  const auto refused = std::ranges::find_if(
      found.unrated, [](const auto& each) { return each.why.cause != Cause::NeverHappened; });
  const Ratings::Unrated& first = refused != found.unrated.end() ? *refused : found.unrated[0];
  Diagnostic why = first.why;
  why.message = fmt::format("no row could be rated; for `{}`, {}", first.name, why.message);
  if (why.hint.empty() && why.cause == Cause::NeverHappened)
    Hint(Remedy{fmt::format("this went by `{}`; name another measure with {{}}", found.measure), "measure"})
        .giveTo(why);
  throw Error(Error::Kind::Fault, std::move(why));
}

}  // namespace

Ratings rate(const ir::Program& program, const RateOptions& wanted, const Options& options) {
  BudgetInForce budget(options);
  return odds::onDeepStack([&] {
    const std::vector<Table> tables = tablesOf(*program.rules);
    const Field field(program, tables, wanted, options, budget);
    odds::beginQuestion(*program.rules, options);
    // Read now, so that a slip in the column's name is found before the long work.
    const Levels levels = findLevels(tables, field.names, wanted.level);
    const bool isByMeasure = field.scale == Scale::Measure;
    if (!isByMeasure) checkContestOptions(options);
    budget.narrowTo(isByMeasure ? "rows" : "pairs");

    Ratings found{{}, field.scale, field.measure.text, unitAmong(field, wanted.unit)};
    Report& report = found.report;
    report.results.push_back({odds::describeKnobs(*program.rules, field.base)});
    report.notes = program.rules->notes;
    for (const std::size_t knob : field.knobs) report.swept.push_back(program.rules->knobs[knob].name);
    const std::optional<Error> stop = isByMeasure ? Measurer(program, field, options, budget).run(found)
                                                  : playLeague(program, field, options, budget, found);
    if (found.ratings.empty() && stop) throw Error(*stop);
    if (found.ratings.empty()) refuseAll(found);
    append(report.notes, field.notes);
    if (stop && stop->kind() == Error::Kind::Interrupted) {
      odds::markInterrupted(report);
    } else if (stop) {
      report.notes.push_back(
          diagnose(Cause::TimeLimit, "out of time: these are the ratings so far", allowMore("time_limit")));
    }
    const auto sampled =
        std::ranges::count_if(found.ratings, [](const auto& each) { return each.rating.isSampled; });
    report.results[0].method = sampled == 0                           ? Method::Exact
                               : sampled == std::ssize(found.ratings) ? Method::Simulate
                                                                      : Method::Mixed;
    std::ranges::stable_sort(found.ratings, std::greater(),
                             [](const auto& each) { return each.rating.value; });
    compareWithLevels(found, levels);
    return found;
  });
}

}  // namespace oddsworth::rating
