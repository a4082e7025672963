#pragma once

#include "oddsworth/error.hpp"

namespace oddsworth {

/// The error for plays that do not end, or a goal that grows for ever. To `check` that is a finding.
class Endless final : public Error {
 public:
  using Error::Error;
};

}  // namespace oddsworth
