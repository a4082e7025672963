#pragma once

// Both directions between the worker's script and the engine. web/src/engine/core.ts is the other end.

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "oddsworth/model.hpp"

namespace oddsworth::web {

/// Rules with all that they may read.
struct Folder {
  Source source;
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> data;  ///< The file to read in place of each of these.

  /// Adds the paths that it cannot find to `missing`, if that is given.
  FileReader reader(std::set<std::string>* missing = nullptr) const;
};

/// A request is a row of strings, which may hold any bytes.
class Message {
 public:
  char* add(std::size_t bytes) { return parts_.emplace_back(bytes, '\0').data(); }
  bool isEmpty() const { return parts_.empty(); }

  std::string takeText();
  std::size_t takeCount() { return std::stoul(takeText()); }
  Folder takeFolder();

 private:
  std::deque<std::string> parts_;
};

void send(const char* kind, std::string_view text);

}  // namespace oddsworth::web
