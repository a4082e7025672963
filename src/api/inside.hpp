#pragma once

// What a cluster needs from a model, and the public API does not promise.

#include <string>
#include <vector>

#include "api/reading.hpp"

namespace oddsworth::api {

/// All that a model was compiled from, so that it can be compiled again where its files are not.
struct Bundle {
  struct File {
    std::string from;  ///< With `path`, what the `FileReader` was asked.
    std::string path;
    Source found;
  };
  Source source;
  std::vector<File> files;
};

struct Inside {
  static const Compilation& compilation(const Model& model);
  static const Bundle& bundle(const Model& model);
  /// Stands for the bundle in the name of a journal.
  static std::string digest(const Model& model);
};

}  // namespace oddsworth::api
