#include "comparison.hpp"

#include <fmt/core.h>
#include <gtest/gtest-spi.h>

#include <cmath>
#include <random>

#include "disagreement.hpp"
#include "harness/brute_force.hpp"
#include "language/compiler/compile.hpp"
#include "oddsworth/oddsworth.hpp"
#include "runtime/playing.hpp"
#include "search.hpp"

namespace oddsworth::testing {
namespace {

constexpr std::uint64_t plays = 1000;

// Nothing if it fails, as it does when it divides by zero.
template <class Work>
auto unlessFaulty(Work work, std::string& why) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    why = error.what();
    return std::nullopt;
  }
}

// One over the chance of a random path is, on average, the number of paths.
bool looksSmall(const ir::Program& program, const BruteForceLimits& limits) {
  struct Probe final : ir::RandomSource {
    Slot below(Slot count) override {
      paths *= static_cast<double>(count);
      return static_cast<Slot>(random() % static_cast<std::uint64_t>(count));
    }
    bool happens(double chance) override { return chance == 1 || (chance > 0 && below(2) == 1); }
    double fraction() override { return 0.5; }
    std::minstd_rand random{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp)
    double paths = 1;
  } probe;
  constexpr int probes = 8;
  double sum = 0;
  for (int i = 0; i < probes; ++i) {
    Heap heap;
    try {
      ir::Walker(program, heap, &probe, limits.steps).call(program.functions[0], {});
    } catch (const ir::PlacedFault&) {
      // A fault ends a path like anything else.
    }
    sum += std::exchange(probe.paths, 1);
  }
  return sum / probes < static_cast<double>(limits.paths);
}

using Weights = std::map<std::string, double>;  // How often a play makes each record.

std::string nameOf(const std::string& label, const Value& value) { return label + " = " + value.toString(); }

Weights weightsOf(const Odds& odds) {
  Weights weights;
  for (const auto& [label, recorded] : odds.outputs) {
    for (const auto& [value, p] : recorded.rows) weights[nameOf(label, value)] += p * recorded.perPlay;
  }
  return weights;
}

double meanOf(const Recorded& recorded) {
  double mean = 0;
  for (const auto& [value, p] : recorded.rows) mean += value.number() * p;
  return mean;
}

void compareExact(const Result& result, const Odds& wanted, std::string_view engine) {
  Weights weights;
  const double slack = 1e-11 + 30 * wanted.unresolved;
  for (const Output& output : result.outputs) {
    for (const Row& row : output.rows) {
      weights[nameOf(output.label, row.value)] += row.p * output.perPlay;
      require(row.fraction.empty() || std::abs(valueOf(row.fraction) - row.p) < 1e-12, "{} is not {}",
              row.fraction, row.p);
    }
    if (!output.mean || wanted.unresolved > 0 || !wanted.outputs.contains(output.label)) continue;
    const double mean = meanOf(wanted.outputs.at(output.label));
    require(std::abs(*output.mean - mean) < slack * (1 + std::abs(mean)), "{}: the mean of {} is {}, not {}",
            engine, output.label, *output.mean, mean);
  }
  Weights expected = weightsOf(wanted);
  require(wanted.unresolved > 0 || weights.size() == expected.size(), "{}: {} rows are possible, not {}",
          engine, weights.size(), expected.size());
  for (const auto& [row, weight] : weights) expected.try_emplace(row);
  for (const auto& [row, weight] : expected)
    require(std::abs(weights[row] - weight) <= slack, "{}: {} has {}, not {}", engine, row, weights[row],
            weight);
}

void compareSimulated(const Result& result, const Odds& wanted, Coverage& coverage) {
  const Weights expected = weightsOf(wanted);
  bool isCounted = false;
  for (const Output& output : result.outputs) {
    for (const Row& row : output.rows) {
      const auto truth = expected.find(nameOf(output.label, row.value));
      require(truth != expected.end(), "simulated: {} is impossible", nameOf(output.label, row.value));
      const double perPlay = wanted.outputs.at(output.label).perPlay;
      const double p = truth->second / perPlay;
      // The error of a rare row is itself too noisy to judge by.
      if (std::min(perPlay, 1.0) * std::min(p, 1 - p) * plays < 50) continue;
      const double off = std::abs(row.p - p);
      const double error = std::max(row.error, std::sqrt(p * (1 - p) / perPlay / plays));
      require(off <= 6.5 * error, "simulated: {} has {} ± {}, not {}", truth->first, row.p, row.error, p);
      // One a model, since the rows of a model are not independent.
      if (std::exchange(isCounted, true)) continue;
      ++coverage.intervals;
      coverage.intervalsThatHold += off <= 1.96 * row.error + 1e-9 ? 1 : 0;
    }
  }
}

void comparePlays(const std::string& rules) {
  ::testing::TestPartResultArray failures;
  {
    const ::testing::ScopedFakeTestPartResultReporter catcher(&failures);
    vm::test::expectAgreement(rules, 4);
  }
  if (failures.size() > 0) throw Disagreement{failures.GetTestPartResult(0).message()};
}

Options exactly(bool inFractions) {
  Options options;
  options.method = Method::Exact;
  options.fractions = inFractions;
  options.threads = 1;
  return options;
}

std::string techniquesOf(const Result& result) {
  std::string all;
  for (const Explanation& explanation : result.explanations) {
    for (const std::string& technique : explanation.techniques) all += technique + '\n';
  }
  return all;
}

void compareOdds(const Model& model, const std::optional<Odds>& wanted, std::uint64_t seed,
                 Coverage& coverage) {
  std::string why = "no fault";
  for (const bool inFractions : {false, true}) {
    const std::string_view engine = inFractions ? "fractions" : "exact";
    Options options = exactly(inFractions);
    options.explain = !inFractions;
    const auto found = unlessFaulty([&] { return model.run(options).results[0]; }, why);
    if (found && options.explain) coverage.explained.push_back(techniquesOf(*found));
    // The fault may lie on a path that brute force cut off.
    if (wanted && wanted->unresolved > 0 && !found) return;
    require(found.has_value() == wanted.has_value(), "{}: {}, unlike brute force", engine, why);
    if (found && wanted) compareExact(*found, *wanted, engine);
  }
  if (!wanted || wanted->unresolved > 0) return;
  Options options;
  options.method = Method::Simulate;
  options.plays = plays;
  options.threads = 1;
  options.seed = seed;
  compareSimulated(model.run(options).results[0], *wanted, coverage);
}

void compareBestPlay(const Model& model, const Searched& wanted) {
  std::string why = "no fault";
  for (const bool inFractions : {false, true}) {
    // A cut tail has no fraction.
    if (inFractions && wanted.unresolved > 0) continue;
    Options options = exactly(inFractions);
    options.best = true;
    // The search plays a third player's defaults, which best play does only when told to.
    options.asWritten = {"3"};
    const auto found = unlessFaulty([&] { return model.run(options).results[0].goal.value_or(Goal{}); }, why);
    if (wanted.unresolved > 0 && !found) return;
    require(found.has_value() == wanted.value.has_value(), "solved: {}, unlike the search", why);
    if (!found || !wanted.value) continue;
    const double value = *wanted.value;
    const double slack = (1e-13 + 300 * wanted.unresolved) * (10 + std::abs(value));
    const double low = found->low.value_or(NAN);
    const double high = found->high.value_or(NAN);
    require(low - slack <= value && value <= high + slack && high - low < 1e-9 * (1 + std::abs(value)),
            "solved: {} to {}, not {}", low, high, value);
    if (inFractions) {
      require(!found->total.fraction.empty() && std::abs(valueOf(found->total.fraction) - value) <= slack,
              "solved: the fraction is {}, not {}", found->total.fraction, value);
    }
  }
}

}  // namespace

std::string disagreement(const std::string& rules, Coverage& coverage, std::uint64_t mostPaths) {
  const BruteForceLimits limits{1e-9, 100'000, mostPaths};
  std::optional<Odds> wanted;
  std::optional<Searched> best;
  try {
    const ir::Program program = compiler::compile({"test.odds", rules}, {});
    if (!looksSmall(program, limits)) return {};
    std::string why;
    wanted = unlessFaulty([&] { return bruteForce(program, nullptr, limits); }, why);
    if (rules.find("choose(") != std::string::npos) best = searched(rules, 2 * limits.paths);
  } catch (const Error&) {
    return {};
  }
  ++coverage.models;
  coverage.faulty += wanted ? 0 : 1;
  coverage.games += best ? 1 : 0;
  try {
    const Model model({"test.odds", rules});
    compareOdds(model, wanted, std::hash<std::string>()(rules), coverage);
    comparePlays(rules);
    if (best) compareBestPlay(model, *best);
  } catch (const Disagreement& found) {
    return found.text;
  } catch (const Error& error) {
    return fmt::format("refused: {}", error.what());
  }
  return {};
}

}  // namespace oddsworth::testing
