#pragma once

// What travels to and from a cluster's workers. Both ends must be the same build.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/workers.hpp"
#include "oddsworth/model.hpp"

namespace oddsworth::cluster {

/// The model with its modules and tables.
std::string packed(const Model& model);
/// Compiles it again. Throws `Error`.
Model unpackModel(std::string_view text);

/// What every task of a question has in common.
struct Brief {
  Model model;
  std::optional<std::vector<KnobText>> vary;  ///< Nothing unless it is a sweep.
  Options options;
};

std::string packed(const Brief& brief);
Brief unpackBrief(std::string_view text);

std::string packed(Task task);
Task unpackTask(std::string_view text);

/// What a task made, or why it could not.
struct Reply {
  std::string made;
  Error::Kind kind = Error::Kind::Fault;
  std::vector<Diagnostic> faults;
};

std::string packed(Reply reply);
Reply unpackReply(std::string_view text);

}  // namespace oddsworth::cluster
