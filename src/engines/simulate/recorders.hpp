#pragma once

// What listens to a single play: one that keeps its events for a trace, and one that tests its records.

#include <fmt/core.h>

#include "engines/sights/narrator.hpp"
#include "engines/simulate/display.hpp"
#include "engines/simulate/explain.hpp"
#include "engines/simulate/simulate.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::simulate {

/// The search for a play stops after so many steps, unless the options say how many plays.
constexpr std::uint64_t mostStepsToFind = 500'000'000;

class Tracer final : public vm::Recorder {
 public:
  struct Full {};  ///< Is thrown once it has said that no more are shown.

  Tracer(const ir::Rules& rules, bool finishes, sights::Narrator& narrator, bool isStory = false)
      : rules_(rules), finishes_(finishes), isStory_(isStory), narrator_(narrator) {}
  void output(std::size_t site, const Slot* slots) override {
    const ir::OutputSite& output = rules_.outputs[site];
    add(narrator_.event({Event::Kind::Output, output.span,
                         records::headingOf(rules_, site, slots).label + ": " +
                             ir::describe(*output.type, slots + records::labelSlots(output)).brief()}));
  }
  void event(Event::Kind kind, Span span, const List& text) override {
    if (kind == Event::Kind::Overview) return;
    if (kind != Event::Kind::Board) return add(narrator_.event({kind, span, textOf(text)}));
    // Like a `log`, a token may give away what the player does not know.
    if (!narrator_.viewer() && !board_.take(textOf(text), events.size())) stop(0);
  }
  void cue(std::size_t number, Span span, const List& list) override {
    add(narrator_.cue(number, span, list));
  }

  Trace take(std::uint64_t seed, std::uint64_t play) {
    return {seed, play, std::move(events), finishes_, {}, isStory_, std::move(board_.board)};
  }

  std::vector<Event> events;

 private:
  static constexpr std::size_t mostEvents = 100'000;
  static constexpr std::size_t mostEventsOfARunaway = 1000;

  void add(sights::Narrator::Lines lines) {
    for (auto& [kind, span, text] : lines) {
      if (!isStory_) {
        add(eventAt(rules_.sources, kind, span, std::move(text)));
      } else if (kind == Event::Kind::Log) {
        add(Event{kind, 0, std::move(text)});
      }
    }
  }

  void add(Event event) {
    if (events.size() == (finishes_ ? mostEvents : mostEventsOfARunaway)) stop(event.line);
    events.push_back(std::move(event));
  }

  [[noreturn]] void stop(int line) {
    events.push_back({Event::Kind::Log, line,
                      fmt::format("(only the first {} events are shown)", withCommas(events.size()))});
    throw Full{};
  }

  const ir::Rules& rules_;
  bool finishes_;
  bool isStory_;
  sights::Narrator& narrator_;
  BoardKeeper board_;
};

class Tester final : public vm::Recorder {
 public:
  Tester(const ir::Rules& rules, const RecordTest& test) : rules_(rules), test_(test) {}
  void output(std::size_t site, const Slot* slots) override {
    if (passed || !test_) return;
    ++records;
    const ir::OutputSite& output = rules_.outputs[site];
    passed = test_(records::headingOf(rules_, site, slots).label,
                   ir::describe(*output.type, slots + records::labelSlots(output)));
  }

  bool passed = false;
  std::uint64_t records = 0;

 private:
  const ir::Rules& rules_;
  const RecordTest& test_;
};

}  // namespace oddsworth::simulate
