#pragma once

// What the command line asks for.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "oddsworth/oddsworth.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::commands {

enum class Command {
  Run,
  Sweep,
  Solve,
  Tune,
  Weights,
  Compare,
  Check,
  Playtest,
  Rate,
  Trace,
  Play,
  Translate,
  Examples,
  New,
  Studio,
  Help,
  Version
};

/// `--data monsters.csv=mine.xlsx`.
struct DataSwap {
  std::string named;  ///< As `load` has it. Empty when the rules load only one table.
  std::string path;
  std::optional<std::string> text{};  ///< The table itself, if `path` is only its name.
  bool keepsOwn = false;              ///< It is added to the table that the rules name.
};

/// The sheets to load, and how.
struct DataWanted {
  std::vector<DataSwap> sheets;                              ///< Those for one table are joined.
  std::vector<std::pair<std::string, std::string>> columns;  ///< As in `Source`.

  bool empty() const { return sheets.empty() && columns.empty(); }
};

/// All that a model was compiled from, so that it can be compiled again where its files are not.
struct Bundle {
  struct File {
    std::string from;  ///< With `path`, what the `FileReader` was asked.
    std::string path;
    Source found;
  };
  Source source;
  std::vector<File> files;
  Limits limits;  ///< With no `cancel`.
};

struct Request;
/// Answers `run`, `sweep` and `playtest` in place of the model.
using Delegate = std::function<std::variant<Report, Playtest>(const Request&, const Model&, const Options&,
                                                              const Journal&)>;

struct Request {
  Command command = Command::Run;
  std::optional<Command> topic;       ///< What `Help` is about, when it is not everything.
  std::optional<std::string> source;  ///< For `Examples` and `New`, the example's name.
  Dialect dialect = Dialect::Auto;
  Options options;
  DataWanted data;
  std::vector<KnobText> vary;
  std::vector<std::string> measures;
  std::vector<std::string> targets;
  WeightOptions weighing;  ///< Its unit is also that of `Rate`.
  std::string level;
  std::optional<std::string> secondSource;
  std::vector<KnobText> against;
  bool hasSeed = false;
  bool resume = false;
  std::optional<std::string> cluster;  ///< The address of its scheduler.
  Delegate delegate;                   ///< Set by a front end that has reached a cluster.
  std::shared_ptr<Bundle> bundle;      ///< For the delegate. Nothing else needs a copy of the tables.
  std::optional<std::uint64_t> play;
  std::vector<std::string> where;
  std::optional<std::string> sort;
  bool lowestFirst = false;
  std::optional<std::uint64_t> top;
  std::string at;
  std::optional<std::string> strategyFile;

  std::optional<Format> format;
  std::optional<View> view;
  std::optional<std::string> output;
  std::optional<int> width;
  std::optional<bool> colour;
  std::optional<DumpStage> dump;
  bool allRows = false;
  bool detail = false;
  bool watch = false;
  std::optional<std::uint16_t> port;
  bool opensBrowser = true;

  std::vector<std::string> words;  ///< All of the above as it was given, without the program's name.
};

inline Limits limitsOf(const Request& request, const std::atomic<bool>& cancel) {
  return {request.options.timeLimit, request.options.memoryLimit, &cancel};
}

/// Throws the `Error` for a fault in the command line. If Python or the studio can meet it too, the hint must
/// not spell a flag.
[[noreturn]] inline void refuse(std::string message, const Hint& hint = {}) {
  oddsworth::refuse(Cause::BadOption, std::move(message), hint);
}

}  // namespace oddsworth::commands
