#include "engines/exact/exact.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "engines/exact/attempt.hpp"
#include "engines/exact/parts.hpp"
#include "support/base/limit_errors.hpp"
#include "support/base/threads.hpp"

namespace oddsworth::exact {
namespace {

// About a minute, for each part of the rules.
constexpr std::uint64_t workUnderExact = 1'500'000'000;
// Each refusal cuts the work allowed to the later parts, so that little is wasted in all.
constexpr std::uint64_t cutAfterRefusal = 8;
constexpr std::uint64_t leastWork = 200'000;
// Just to plan a part with more nodes takes longer than a quick try at it.
constexpr std::size_t nodesInALongPart = 2000;

template <class W>
class Worker {
 public:
  Worker(const ir::Program& program, const Options& options, const Budget& budget,
         double tolerance = Effort().tolerance)
      : rules_(*program.rules),
        parts_(program),
        options_(options),
        budget_(budget),
        tolerance_(tolerance),
        mostWork_(options.method == Method::Auto ? workUnderAuto
                  : options.timeLimit            ? UINT64_MAX / 2
                                                 : workUnderExact) {}

  Odds run(const std::vector<std::size_t>& sites) {
    try {
      tryOutputs(parts_.ofOutputs(sites));
      checkTheRest();
      settleEndless();
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::Fault) throwEarlierFault();
      if (error.kind() != Error::Kind::Interrupted) throw;
      odds_.interrupted = true;
      dropUnfinished(sites);
    }
    Tallies<W> all(rules_);
    for (Tried& each : tried_) {
      Attempt<W>& made = each.attempt;
      if (made.fallbackReason) {
        odds_.refusals.push_back(
            {each.part.sites, std::move(*made.fallbackReason), std::move(made.explanation)});
        continue;
      }
      if (options_.explain && !each.part.sites.empty()) {
        made.explanation.labels = made.tallies.labels();
        odds_.explanations.push_back(std::move(made.explanation));
      }
      all.add(std::move(made.tallies));
    }
    admitUnsettled(all.takeUnsettled());
    odds_.outputs = all.outputs(odds_.notes);
    if (odds_.outputs.size() > mostLabels) {
      const auto isMade = [](const records::Tallied& each) { return !each.heading.values.empty(); };
      const auto made = std::find_if(odds_.outputs.begin(), odds_.outputs.end() - 1, isMade);
      throw tooManyLabels(rules_.sources, rules_.outputs[made->heading.site].span);
    }
    return std::move(odds_);
  }

 private:
  struct Tried {
    Parts::Part part;
    Attempt<W> attempt;
  };

  Attempt<W> attemptAt(const Parts::Part& part, std::uint64_t mostWork) const {
    if (options_.method == Method::Auto && !parts_.loopsOf(part).empty()) {
      if (std::optional<Diagnostic> why = whyTooLong(sizeOf(part))) return tooBig(std::move(why));
    }
    return attempt<W>(parts_.programOf(part), part.sites, options_, budget_, {mostWork, tolerance_});
  }

  Attempt<W> tooBig(std::optional<Diagnostic> why) const {
    Attempt<W> made{Tallies<W>(rules_)};
    made.fallbackReason = std::move(why);
    made.isTooBig = true;
    return made;
  }

  static std::size_t sizeOf(const Parts::Part& part) {
    return static_cast<std::size_t>(std::ranges::count(part.nodes, true));
  }
  static bool isLong(const Parts::Part& part) { return sizeOf(part) > nodesInALongPart; }

  // The outputs of a battle all need its main loop. Once that has proved too big, planning it for each is a
  // waste.
  const Tried* refusedLike(const Parts::Part& part) const {
    if (!isLong(part)) return nullptr;
    const auto found = std::ranges::find_if(tried_, [&](const Tried& each) {
      const Parts::Places loops = parts_.loopsOf(each.part);
      return each.attempt.isTooBig && !loops.empty() && std::ranges::includes(parts_.loopsOf(part), loops);
    });
    return found != tried_.end() ? &*found : nullptr;
  }

  void learnFrom(const Attempt<W>& made) {
    if (made.fallbackReason && made.work > leastWork)
      mostWork_ = std::max(leastWork, mostWork_ / cutAfterRefusal);
  }

  Tried tryPart(Parts::Part part) {
    Attempt<W> made = attemptAt(part, mostWork_);
    learnFrom(made);
    return {std::move(part), std::move(made)};
  }

  // Parts that are not quick are worked out in pairs, whatever the number of threads, so that the work
  // allowed to each, and so the answer, is the same on every computer.
  void tryOutputs(const std::vector<Parts::Part>& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (const Tried* like = refusedLike(parts[i])) {
        tried_.push_back({parts[i], tooBig(like->attempt.fallbackReason)});
      } else if (i + 1 == parts.size() || isLong(parts[i])) {
        tried_.push_back(tryPart(parts[i]));
      } else if (Attempt<W> quick = attemptAt(parts[i], leastWork); !quick.fallbackReason) {
        tried_.push_back({parts[i], std::move(quick)});
      } else {
        tryTogether(std::span(parts).subspan(i++, 2));
      }
    }
  }

  void tryTogether(std::span<const Parts::Part> parts) {
    std::vector<std::optional<Attempt<W>>> made(parts.size());
    std::exception_ptr failure;
    try {
      inParallel(parts.size(), options_.memoryLimit ? 1 : threadCount(options_),
                 [&](std::size_t i, unsigned /*thread*/) { made[i] = attemptAt(parts[i], mostWork_); });
    } catch (const Error&) {
      failure = std::current_exception();  // A part that was done before it is still kept.
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!made[i]) std::rethrow_exception(failure);
      learnFrom(*made[i]);
      tried_.push_back({parts[i], std::move(*made[i])});
    }
  }

  void admitUnsettled(const std::vector<records::Heading>& headings) {
    std::set<std::size_t> told;
    for (const records::Heading& heading : headings) {
      if (!told.insert(heading.site).second) continue;
      const Span span = rules_.outputs[heading.site].span;
      if (heading.values.empty()) {
        odds_.refusals.push_back(
            {{heading.site},
             rules_.sources.diagnose(Cause::OutOfReach, span, "it is as rare as the far tail that was cut")});
      } else {
        odds_.notes.push_back(rules_.sources.diagnose(
            Cause::LeftOut, span, "this output has more labels, which are left out as they are so rare"));
      }
    }
  }

  Parts::Places unchecked(Parts::Places places) const {
    std::erase_if(places, [&](Parts::Place place) {
      return std::any_of(tried_.begin(), tried_.end(), [&](const Tried& each) {
        return !each.attempt.fallbackReason && each.part.nodes[place];
      });
    });
    return places;
  }

  bool anyEndless() const {
    return std::any_of(tried_.begin(), tried_.end(), [](const Tried& each) { return each.attempt.endless; });
  }

  // A part leaves out the checks that it does not need, and one of them may be what a play fails first.
  void throwEarlierFault() const {
    attemptAt(parts_.widened({}, parts_.checks()), workUnderAuto / cutAfterRefusal);
  }

  // An error or an endless loop matters even where no output depends on it.
  void checkTheRest() {
    Parts::Places rest = unchecked(parts_.checks());
    const Parts::Places loops = unchecked(parts_.loops());
    rest.insert(rest.end(), loops.begin(), loops.end());
    const bool anyAnswered = std::any_of(tried_.begin(), tried_.end(),
                                         [](const Tried& each) { return !each.attempt.fallbackReason; });
    if (!rest.empty() && (anyAnswered || tried_.empty())) tried_.push_back(tryPart(parts_.widened({}, rest)));
  }

  // A play that is stuck in a loop records nothing after it, so then every output depends on every loop.
  void settleEndless() {
    const Parts::Places& loops = parts_.loops();
    if (!anyEndless()) {
      const Parts::Places unknown = unchecked(loops);
      if (unknown.empty()) odds_.endless = 0;
      for (Tried& each : tried_) {
        if (!each.attempt.fallbackReason &&
            std::any_of(unknown.begin(), unknown.end(),
                        [&](Parts::Place loop) { return parts_.mayPrecede(loop, each.part); })) {
          each.attempt.fallbackReason = tried_.back().attempt.fallbackReason;
        }
      }
      return;
    }
    for (Tried& each : tried_) {
      if (each.attempt.fallbackReason) continue;
      if (!std::all_of(loops.begin(), loops.end(),
                       [&](Parts::Place loop) { return each.part.nodes[loop]; })) {
        each = tryPart(parts_.widened(each.part, loops));
      }
      if (each.attempt.fallbackReason || odds_.endless) continue;
      odds_.endless = each.attempt.endless.value_or(0);
      if (!each.attempt.endlessLoop) continue;
      odds_.notes.push_back(rules_.sources.diagnose(
          Cause::Endless, *each.attempt.endlessLoop,
          fmt::format("the loop on line {} may never end", rules_.sources.line(*each.attempt.endlessLoop)),
          "outputs after it count only the plays that do end"));
    }
  }

  // A label is only whole once all the parts that add to it are done, and no loop can keep plays from it.
  void dropUnfinished(const std::vector<std::size_t>& sites) {
    const std::vector<Parts::Part> all = parts_.ofOutputs(sites);
    const Parts::Places unknown = anyEndless() ? parts_.loops() : unchecked(parts_.loops());
    const std::size_t done = std::min(tried_.size(), all.size());
    std::erase_if(tried_, [&](const Tried& each) {
      const auto sharesLabel = [&](const Parts::Part& later) {
        return std::find_first_of(later.sites.begin(), later.sites.end(), each.part.sites.begin(),
                                  each.part.sites.end(), [&](std::size_t a, std::size_t b) {
                                    return rules_.outputs[a].pieces == rules_.outputs[b].pieces;
                                  }) != later.sites.end();
      };
      return std::any_of(all.begin() + static_cast<std::ptrdiff_t>(done), all.end(), sharesLabel) ||
             std::any_of(unknown.begin(), unknown.end(),
                         [&](Parts::Place loop) { return parts_.mayPrecede(loop, each.part); });
    });
  }

  const ir::Rules& rules_;
  const Parts parts_;
  const Options& options_;
  const Budget& budget_;
  double tolerance_;
  std::uint64_t mostWork_;
  std::vector<Tried> tried_;
  Odds odds_;
};

// A cut tail leaves some rows short of their true fraction. Those that a far later cut does not change are
// kept.
Odds inFractions(const ir::Program& program, const std::vector<std::size_t>& sites, const Options& options,
                 const Budget& budget) {
  constexpr double finer = 1e-25;
  Odds odds = Worker<math::Fraction>(program, options, budget).run(sites);
  // One statement may give many labels, which all come from the same second run.
  std::map<std::vector<std::size_t>, Odds> reruns;
  for (auto& [heading, output] : odds.outputs) {
    if (output.unresolved == 0 || output.rows.empty()) continue;
    std::vector<std::size_t> alike = sites;
    std::erase_if(alike, [&, site = heading.site](std::size_t other) {
      return program.rules->outputs[other].pieces != program.rules->outputs[site].pieces;
    });
    Options quickly = options;
    quickly.method = Method::Auto;
    if (!reruns.contains(alike))
      reruns[alike] = Worker<math::Fraction>(program, quickly, budget, finer).run(alike);
    std::map<std::string, std::string> settled;
    for (const records::Tallied& again : reruns[alike].outputs) {
      if (again.output.label != output.label || again.output.unresolved > output.unresolved / 1e6) continue;
      for (const Row& row : again.output.rows) settled[row.value.toString()] = row.fraction;
    }
    bool allKept = true;
    for (Row& row : output.rows) {
      if (settled[row.value.toString()] == row.fraction) continue;
      row.fraction.clear();
      allKept = false;
    }
    odds.notes.push_back(program.rules->sources.diagnose(
        Cause::NoFraction, program.rules->outputs[heading.site].span,
        fmt::format("\"{}\" comes from something that can repeat without end, so {} in decimals",
                    output.label, allKept ? "its mean is" : "the figures that its far tail adds to are"),
        "limit how often it can repeat to get them all as fractions"));
  }
  return odds;
}

}  // namespace

std::optional<Diagnostic> whyTooLong(std::size_t nodes) {
  constexpr std::uint64_t workToPlanANode = 3000;
  if (nodes * workToPlanANode <= workUnderAuto) return std::nullopt;
  return diagnose(Cause::OutOfReach, "the rules are too long to be worked out in a second",
                  Remedy{"{} tries for longer", "method", "exact"});
}

Odds workOut(const ir::Program& program, const ir::KnobValues& knobs, const std::vector<std::size_t>& sites,
             const Options& options, const Budget& budget) {
  const ir::Program whole = simplified(program, knobs);
  if (options.fractions) return inFractions(whole, sites, options, budget);
  return Worker<double>(whole, options, budget).run(sites);
}

}  // namespace oddsworth::exact
