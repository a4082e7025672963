#pragma once

// Where rules come from, and which files they came from.

#include <sys/stat.h>

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/originals.hpp"
#include "app/cli/request.hpp"
#include "oddsworth/oddsworth.hpp"

namespace oddsworth::cli {

/// Throws `Error` if there is none of that name.
Example findExample(const std::string& name);

/// Whether a SOURCE names something on the disk that could hold rules.
bool isFile(const std::string& source);

/// Where this program is. Empty if the system will not say.
std::filesystem::path programFolder();

/// Reads a model's files, and remembers them so as to notice a change. One thread may read while another asks
/// about them.
class Inputs {
 public:
  /// `source` is a file, an example, `-` or the rules themselves, tried in that order. What is read is
  /// copied into `kept`, if there is one. Throws `Error`.
  Model compile(const std::string& source, const DataWanted& data, Dialect dialect, const Limits& limits,
                Bundle* kept);
  /// The rules, faults and all, and then each file that they read, named by its path from their folder.
  std::vector<Source> gather(const std::string& source, const DataWanted& data, Dialect dialect);
  /// Its text alone.
  Source open(const std::string& source, Dialect dialect);

  /// Of all the rules that have been compiled or opened. Only for the thread that reads.
  const Originals& originals() const { return originals_; }
  /// Whether a file has been saved, made or removed since it was looked for.
  bool changed() const;

 private:
  struct File {
    std::string path;
    std::optional<struct stat> status;
  };

  Source open(const std::string& source);
  /// It notes in `tables` the path of each that it is asked for, with those of bundled modules in `<>`.
  FileReader readerFor(const std::string& source, const DataWanted& data, std::vector<std::string>& tables);
  Source read(const DataSwap& swap);
  std::optional<Source> read(const std::string& from, const std::string& path);
  Source readStandardInput();

  mutable std::mutex mutex_;
  std::vector<File> files_;
  Originals originals_;
};

}  // namespace oddsworth::cli
