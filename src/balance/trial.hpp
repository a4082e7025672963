#pragma once

// What is known about one setting of the knobs: the exact answer, or a sample that can be made sharper.

#include <memory>
#include <optional>

#include "balance/figure.hpp"
#include "balance/sampler.hpp"

namespace oddsworth::balance {

/// A seed whose dice have nothing to do with those of `seed`.
std::uint64_t otherSeed(std::uint64_t seed, std::uint64_t which);

class Trial {
 public:
  /// How it is sampled, if it must be.
  enum class Sampling {
    Plain,   ///< On shared dice, with no plays until it is sharpened.
    Paired,  ///< The same, and in batches, from which the errors of differences are read.
    AtOnce   ///< As `run` would, on dice of its own. For best play and goals, which the solver plays.
  };

  /// Works out what can be exact. `serial` tells its luck from that of other trials.
  Trial(const ir::Program& program, ir::KnobValues knobs, const study::Sites& sites, Options options,
        const Budget& budget, Sampling sampling, std::uint64_t serial);

  const ir::KnobValues& knobs() const { return knobs_; }
  const study::Answer& answer() const { return answer_; }
  const Result& result() const { return answer_.result; }
  /// Why this setting has no answer. Running out of time and being cancelled are thrown instead.
  const std::optional<Error>& failure() const { return failure_; }

  /// Whether the failure is that too many simulated plays did not end.
  bool ranAway() const { return ranAway_; }

  bool isSampled() const;
  bool canSharpen() const { return sampler_ != nullptr; }
  std::uint64_t plays() const { return result().plays.value_or(0); }
  /// A round number of plays, up to `most`, that takes about so many steps.
  std::uint64_t affordable(double steps, std::uint64_t most) const;
  /// Plays on until there are so many, if it can.
  void sharpen(std::uint64_t plays);

  /// Nothing when the measure has no value here.
  std::optional<Estimate> estimate(const Measure& measure) const;
  std::optional<Figure> figure(const Measure& measure) const;

 private:
  template <class Work>
  void attempt(Work work);
  /// Returns whether a sampler must supply the rest.
  bool workOut(const ir::Program& program, const study::Sites& sites);

  ir::KnobValues knobs_;
  Options options_;
  const Budget& budget_;
  Sampling sampling_;
  std::uint64_t serial_;
  study::Answer exact_;  // The part of the answer that needs no sample.
  study::Answer answer_;
  std::unique_ptr<Sampler> sampler_;
  std::optional<Error> failure_;
  bool ranAway_ = false;
};

}  // namespace oddsworth::balance
