#include "app/api/posing.hpp"

#include <fmt/core.h>

#include <utility>

#include "language/compiler/cell_names.hpp"
#include "language/compiler/compile.hpp"
#include "questions/odds/counts.hpp"
#include "support/base/budget.hpp"
#include "support/base/collections.hpp"
#include "support/base/one_of.hpp"
#include "support/base/threads.hpp"

namespace oddsworth::api {
namespace {

std::string keyOfAdded(const ir::AddedKnobs& added) {
  std::string key;
  for (const ir::AddedKnobs::Cell& cell : added.cells) key += cell.name + '\0';
  for (const ir::AddedKnobs::Count& count : added.counts) {
    key += fmt::format("\n{} {} {} {} {} {}", count.knob, count.values.front(), count.values.back(),
                       count.values.size(), count.before.size(), count.before + count.after + '\0');
  }
  return key;
}

}  // namespace

Posed Poser::pose(const ir::Program& program, std::vector<KnobText> named, Options options,
                  Counts counts) const {
  const ir::Rules& rules = *program.rules;
  ir::AddedKnobs added{rules.knobs.size()};
  std::vector<Diagnostic> notes;
  if (counts == Counts::Varied) odds::addCounts(rules, named, options.set, added);
  for (const std::vector<KnobText>* knobs : {&options.set, &named}) {
    for (const KnobText& given : *knobs) compiler::addCell(rules, given.knob, added, notes);
  }
  const std::string key = keyOfAdded(added);
  // The pointer owns nothing, and saves a copy of the program.
  if (key.empty()) return {{std::shared_ptr<void>(), &program}, std::move(named), std::move(options)};
  if (const std::lock_guard lock(mutex_); key == lastAdded_)
    return {last_, std::move(named), std::move(options)};

  const auto made = std::make_shared<ir::Program>();
  {
    const BudgetInForce budget(options);
    onDeepStacks(
        1, [&] { *made = compiler::compile(compiler::sourceOf(rules), compiler::readerOf(rules), added); });
  }
  append(std::const_pointer_cast<ir::Rules>(made->rules)->notes, std::move(notes));
  const std::lock_guard lock(mutex_);
  lastAdded_ = key;
  last_ = made;
  return {made, std::move(named), std::move(options)};
}

void rethrowBlamingRanges(const Error& error, const ir::Rules& rules, const Options& options) {
  const Diagnostic& fault = error.diagnostics()[0];
  std::optional<Diagnostic> blame = odds::blameARange(rules, options.set);
  if (!blame || !isOneOf(fault.cause, {Cause::Assertion, Cause::PlayFailed})) throw error;
  // The range may be meant as it is, so the rules' own complaint stays in full.
  std::vector<Diagnostic> both = error.diagnostics();
  both.insert(both.begin(), std::move(*blame));
  throw Error(error.kind(), std::move(both));
}

}  // namespace oddsworth::api
