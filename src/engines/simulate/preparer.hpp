#pragma once

#include "ir/passes/passes.hpp"
#include "runtime/play/play.hpp"

namespace oddsworth::simulate {

/// Does the long work that depends on no roll, such as searching a large table, once for all plays.
/// It spends about as much on that as one play might.
class MachinePreparer final : public passes::Preparer {
 public:
  MachinePreparer(const Options& options, const Budget& budget);

  std::optional<std::vector<Slot>> run(ir::Program program, Interner& interner) override;

 private:
  const Budget& budget_;
  std::uint64_t stepsLeft_;
};

/// The arguments of the `Decide` at which the play waits, interned.
std::vector<Slot> handedOver(const runtime::Play& play, Interner& interner);

}  // namespace oddsworth::simulate
