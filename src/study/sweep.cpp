#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "base/commas.hpp"
#include "base/threads.hpp"
#include "simulate/simulate.hpp"
#include "study/axes.hpp"
#include "study/entries.hpp"
#include "study/knobs.hpp"
#include "study/question.hpp"
#include "study/study.hpp"

namespace oddsworth::study {
namespace {

// In a sweep longer than this, a few settings show whether the exact engine is worth trying on the rest.
constexpr std::size_t fewestToScout = 8;
// Each of a cluster's threads gets at least this many tasks, so that one that is lost or slow matters little.
constexpr std::uint64_t fewestTasksAThread = 32;

std::vector<Axis> defaultAxes(const ir::Rules& rules, const Options& options) {
  std::vector<Axis> axes;
  for (std::size_t knob = 0; knob < rules.knobs.size(); ++knob) {
    const ir::KnobSite& site = rules.knobs[knob];
    if (site.range.size() > 1 && !isSet(options, site.name)) axes.push_back({knob, site.range});
  }
  if (!axes.empty()) return axes;
  throw Error(Error::Kind::Fault,
              Diagnostic{"there is nothing to sweep",
                         rules.knobs.empty()
                             ? "give the rules a knob with a range, such as `knob bonus = 2 in 0..5`"
                             : fmt::format("say which values to try, as in `--vary {}=...`, or give a knob a "
                                           "range in the rules with `in`",
                                           rules.knobs[0].name)});
}

std::size_t countSettings(const ir::Rules& rules, const std::vector<Axis>& axes) {
  double count = 1;
  std::string factors;
  for (const Axis& axis : axes) {
    count *= static_cast<double>(axis.values.size());
    factors += fmt::format("{}{} of `{}`", factors.empty() ? "" : " times ", axis.values.size(),
                           rules.knobs[axis.knob].name);
  }
  if (count <= mostSettings) return static_cast<std::size_t>(count);
  throw Error(
      Error::Kind::Limit,
      Diagnostic{fmt::format("this sweep has {:.15g} settings, and the most allowed is {}", count,
                             withCommas(mostSettings)),
                 fmt::format("that is {}\nname fewer knobs with `--vary`, or use a larger `step`", factors)});
}

class Sweep {
 public:
  Sweep(const ir::Program& program, const std::vector<KnobText>& vary, const Options& options,
        Workers* cluster)
      : program_(program),
        cluster_(cluster),
        options_(options),
        sites_(beginQuestion(*program.rules, options)),
        budget_(options) {
    budget_.narrowTo("settings");
    onDeepStacks(1, [&] {
      base_ = setKnobs(program, options.set, freezer_);
      axes_ =
          vary.empty() ? defaultAxes(*program.rules, options) : namedAxes(program, vary, options, freezer_);
    });
  }

  Report run(const Journal& journal, const std::string& name) {
    answers_.resize(countSettings(*program_.rules, axes_));
    keep_ = journal.keep;
    for (auto& [index, kept] : readEntries(journal.open ? journal.open(name) : "")) {
      if (index < answers_.size()) answers_[index] = std::move(kept);
    }
    const auto resumed =
        std::count_if(answers_.begin(), answers_.end(), [](const auto& each) { return each.has_value(); });
    done_ = static_cast<std::size_t>(resumed);
    const unsigned threads = threadCount(options_);
    // Every setting may use the whole of the memory, so a limit that was asked for allows only one at a time.
    const auto workers =
        options_.memoryLimit ? 1U : static_cast<unsigned>(std::min<std::size_t>(threads, answers_.size()));
    options_.threads = threads / workers;
    const bool skipsExact = scout(workers);
    if (skipsExact) options_.method = Method::Simulate;
    if (cluster_ != nullptr) {
      sendAll(skipsExact);
    } else {
      onDeepStacks(workers, [&] { work(); });
    }
    if (failure_) throw Error(*failure_);

    std::vector<Answer> finished;
    for (std::optional<Answer>& each : answers_) {
      if (each) finished.push_back(std::move(*each));
    }
    if (finished.empty()) throw Error(Error::Kind::Interrupted, Diagnostic{"interrupted"});
    const bool interrupted = finished.size() < answers_.size();
    if (!interrupted)
      onDeepStacks(1, [&] { checkForSlips(program_, settingAt(0), finished, options_, budget_); });
    Report report = gather(*program_.rules, std::move(finished), options_, interrupted);
    for (const Axis& axis : axes_) report.swept.push_back(program_.rules->knobs[axis.knob].name);
    if (skipsExact) {
      report.notes.push_back(
          {"the first, middle and last settings were too large to work out quickly, so all were simulated"});
    }
    if (resumed > 0) {
      report.notes.push_back({fmt::format("resumed with {} of {} settings done", resumed, answers_.size())});
    }
    if (interrupted) {
      report.notes.push_back(
          {fmt::format("interrupted after {} of {} settings", report.results.size(), answers_.size())});
    }
    return report;
  }

  /// On a worker. Needs a deep stack.
  std::string part(const Task& task) {
    if (task.kind == Task::Kind::Plays)
      return simulate::playPart(program_, settingAt(task.setting), options_, budget_, task);
    if (task.skipsExact) options_.method = Method::Simulate;
    std::string entries;
    for (auto index = static_cast<std::size_t>(task.first); index < task.end; ++index) {
      try {
        entries += entryOf(index, answerAt(index, task.mayDivide ? cluster_ : nullptr));
      } catch (const Error& error) {
        fail(index, error);
        throw Error(*failure_);
      }
    }
    return entries;
  }

 private:
  ir::KnobValues settingAt(std::size_t index) const {
    ir::KnobValues knobs = base_;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
      knobs[axis->knob] = axis->values[index % axis->values.size()];
      index /= axis->values.size();
    }
    return knobs;
  }

  Answer answerAt(std::size_t index, Workers* helpers) const {
    budget_.check();
    Answer found = answer(program_, settingAt(index), sites_, options_, budget_, {helpers, index});
    if (found.interrupted) throw Error(Error::Kind::Interrupted, Diagnostic{"interrupted"});
    return found;
  }

  void workOut(std::size_t index) {
    if (!answers_[index]) accept(index, answerAt(index, nullptr));
  }

  void accept(std::size_t index, Answer found) {
    if (keep_) {
      const std::string entry = entryOf(index, found);
      const std::lock_guard lock(keeping_);
      keep_(entry);
    }
    answers_[index] = std::move(found);
    budget_.report({"settings", ++done_, answers_.size()});
  }

  /// Has the cluster work out those of the settings, which ascend, that have no answer yet.
  void send(std::vector<std::size_t> settings, bool skipsExact) {
    std::erase_if(settings, [&](std::size_t index) { return answers_[index].has_value(); });
    const std::uint64_t threads = cluster_->threads;
    const std::uint64_t most = settings.size() / (fewestTasksAThread * threads);
    std::vector<Task> tasks;
    for (std::size_t next = 0; next < settings.size();) {
      const std::size_t left = settings.size() - next;
      const std::uint64_t size = std::min(most, cluster_->portionOf(left));
      Task task{Task::Kind::Settings, settings[next],
                settings[next] + 1,   0,
                skipsExact,           threads > 1 && left < 2 * threads};
      for (++next; next < settings.size() && settings[next] == task.end && task.end - task.first < size;
           ++next)
        ++task.end;
      tasks.push_back(task);
    }
    cluster_->perform(tasks, budget_, [&](std::string_view entries) {
      for (auto& [index, found] : readEntries(entries)) accept(index, std::move(found));
    });
  }

  void sendAll(bool skipsExact) {
    std::vector<std::size_t> settings(answers_.size());
    std::iota(settings.begin(), settings.end(), 0);
    try {
      onDeepStacks(1, [&] { send(std::move(settings), skipsExact); });
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Interrupted) throw;
    }
  }

  /// Whether the exact engine gives up at the start, the middle and the end. Each time costs about a second.
  bool scout(unsigned workers) {
    if (options_.method != Method::Auto || options_.fractions || options_.best ||
        answers_.size() <= fewestToScout) {
      return false;
    }
    const std::array scouts{std::size_t{0}, answers_.size() / 2, answers_.size() - 1};
    const auto isLarge = [&](std::size_t index) {
      return failsAGlance(program_, settingAt(index), sites_, options_);
    };
    bool areAllLarge = false;
    if (options_.precision)
      onDeepStacks(1, [&] { areAllLarge = std::all_of(scouts.begin(), scouts.end(), isLarge); });
    if (areAllLarge) return true;
    if (cluster_ != nullptr) {
      try {
        onDeepStacks(1, [&] { send({scouts.begin(), scouts.end()}, false); });
      } catch (const Error&) {
        return false;
      }
    }
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> areAllSimulated = true;
    onDeepStacks(workers, [&] {
      for (std::size_t i = next++; i < scouts.size() && areAllSimulated; i = next++) {
        try {
          workOut(scouts[i]);
          if (answers_[scouts[i]]->result.method != Method::Simulate) areAllSimulated = false;
        } catch (const Error&) {
          // It is met again in its turn, unless an earlier setting fails first.
          areAllSimulated = false;
        }
      }
    });
    return areAllSimulated;
  }

  void work() {
    while (!stopped_) {
      const std::size_t index = next_++;
      if (index >= answers_.size()) return;
      try {
        workOut(index);
      } catch (const Error& error) {
        stopped_ = true;
        if (error.kind() != Error::Kind::Interrupted) fail(index, error);
      } catch (...) {
        stopped_ = true;
        throw;
      }
    }
  }

  // Settings are begun in order and all that were begun are finished, so the earliest failure is the same
  // at any number of threads.
  void fail(std::size_t index, const Error& error) {
    const std::lock_guard lock(failing_);
    if (failure_ && failedAt_ < index) return;
    const std::vector<Setting> knobs = describeKnobs(*program_.rules, settingAt(index));
    std::string where;
    for (const Axis& axis : axes_) {
      const Setting& setting = knobs[axis.knob];
      where += fmt::format("{}{} = {}", where.empty() ? "" : ", ", setting.knob, setting.value.toString());
    }
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    diagnostics[0].related.push_back({"the sweep had reached " + where});
    failure_.emplace(error.kind(), std::move(diagnostics));
    failedAt_ = index;
  }

  const ir::Program& program_;
  Workers* cluster_;
  Options options_;
  Sites sites_;
  Budget budget_;
  Freezer freezer_;
  ir::KnobValues base_;
  std::vector<Axis> axes_;
  std::vector<std::optional<Answer>> answers_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> stopped_ = false;
  std::function<void(std::string_view)> keep_;
  std::mutex keeping_;
  std::mutex failing_;
  std::optional<Error> failure_;
  std::size_t failedAt_ = 0;
};

}  // namespace

Report sweep(const ir::Program& program, const std::vector<KnobText>& vary, const Options& options,
             const Journal& journal, const std::string& digest, Workers* workers) {
  return Sweep(program, vary, options, workers).run(journal, journalName(digest, vary, options));
}

std::string sweepPart(const ir::Program& program, const std::vector<KnobText>& vary, const Options& options,
                      const Task& task, Workers& others) {
  Sweep whole(program, vary, options, &others);
  std::string made;
  onDeepStacks(1, [&] { made = whole.part(task); });
  return made;
}

}  // namespace oddsworth::study
