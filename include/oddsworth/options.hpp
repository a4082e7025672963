#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "oddsworth/result.hpp"

namespace oddsworth {

struct Progress {
  std::string stage;  ///< What is being counted, in a word to show, such as "plays", "states" or "settings".
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< 0 when it is not known.
};

/// A knob and a value for it, written as in the rules: `{"ac", "16"}`, `{"weapon", "2d6 + 1"}`. Any cell of
/// a table is a knob too: `{"mole rat.hp", "12"}`.
struct KnobText {
  std::string knob;
  std::string text;
};

/// What reading some rules and their tables may use. Each is as in `Options`.
struct Limits {
  std::optional<double> timeLimit;
  std::optional<std::uint64_t> memoryLimit;
  const std::atomic<bool>* cancel = nullptr;
};

/// How to answer one question.
struct Options {
  std::vector<KnobText> set;
  std::vector<std::string> only;  ///< Labels to work out; all of them when empty.
  Method method = Method::Auto;
  bool fractions = false;
  bool explain = false;

  bool best = false;                   ///< Play the best strategy in place of the defaults.
  bool lookAhead = false;              ///< Estimate that strategy by simulation, however small the game.
  std::vector<std::string> asWritten;  ///< Choices by name, and players by number, that keep their defaults.

  std::optional<std::uint64_t> plays;
  std::optional<double> precision;  ///< Simulate until every chance's 95% interval is this close either way.
  std::uint64_t seed = 1;
  unsigned threads = 0;                 ///< 0 for one a core.
  std::uint64_t maxSteps = 10'000'000;  ///< Turns of loops and calls allowed in one play.
  bool jit = true;  ///< Whether a long simulation may be compiled to native code. The results are the same.

  std::optional<double> timeLimit;           ///< Seconds.
  std::optional<std::uint64_t> memoryLimit;  ///< Bytes.

  /// Set it to true, from any thread or a signal handler, to stop early.
  const std::atomic<bool>* cancel = nullptr;
  /// Called now and then, never from two threads at once.
  std::function<void(const Progress&)> progress;

  std::optional<int> asPlayer;  ///< `Model::trace` tells only what this player saw.

  /// Who plays for each player: "written", "random", "best", "bot" or "bot:N". The last fills the rest.
  std::vector<std::string> seats{};

  bool story = false;  ///< `Model::trace` tells only the `log` lines.
};

}  // namespace oddsworth
