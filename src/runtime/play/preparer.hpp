#pragma once

#include "ir/passes/passes.hpp"
#include "runtime/play/play.hpp"

namespace oddsworth::runtime {

/// Does the long work that depends on no roll, such as reading a bestiary, once for all plays. It spends
/// about as much on that as one play might, and keeps to the budget in force.
class MachinePreparer final : public passes::Preparer {
 public:
  explicit MachinePreparer(const Options& options = {});

  std::optional<std::vector<Slot>> run(ir::Program program, Interner& interner) override;

 private:
  std::uint64_t stepsLeft_;
};

/// The arguments of the `Decide` at which the play waits, interned.
std::vector<Slot> handedOver(const Play& play, Interner& interner);

}  // namespace oddsworth::runtime
