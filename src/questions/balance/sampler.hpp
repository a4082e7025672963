#pragma once

// A simulation that can be taken further. Its dice are dealt by each roll's place in the source, so two
// samplers with one seed roll alike, play for play, as far as their rules allow (common random numbers).

#include <vector>

#include "engines/simulate/scorer.hpp"
#include "questions/odds/answer.hpp"

namespace oddsworth::balance {

class Sampler {
 public:
  /// Reports the labels in `options.only`. All that it is given must outlive it.
  Sampler(const odds::SharedCode& shared, const ir::KnobValues& knobs, const Options& options);

  /// Throws `Error`, after which only `batches` may be asked for.
  void playUpTo(std::uint64_t plays, bool keepsBatches);

  double stepsPerPlay() const { return stepsPerPlay_; }
  /// All the plays so far, without the knobs. Throws `Error` if none ended.
  odds::Answer answer() const;
  /// The same plays in parts. Samplers that were asked for the same amounts split them in the same places.
  const std::vector<Result>& batches() const { return batches_; }

 private:
  void play(simulate::Scorer& scorer, std::uint64_t first, std::uint64_t end, double mayWaste) const;
  Result resultOf(std::vector<records::Tallied> outputs, std::uint64_t plays) const;

  std::unique_ptr<simulate::CompiledRules> compiled_;
  simulate::CompiledRules& game_;
  simulate::Ledger ledger_;
  simulate::Effort effort_;
  double stepsPerPlay_ = 1;
  std::vector<Result> batches_;
};

}  // namespace oddsworth::balance
