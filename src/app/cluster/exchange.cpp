#include "app/cluster/exchange.hpp"

#include "app/api/reading.hpp"
#include "questions/odds/odds.hpp"
#include "questions/playtest/playtest.hpp"

namespace oddsworth::cluster {
namespace {

// A signal handler cannot wake a waiting thread, so the budget is looked at this often.
constexpr std::chrono::milliseconds betweenChecks{50};

}  // namespace

std::variant<Report, Playtest> Exchange::answer(const commands::Request& request, const Model& model,
                                                const Options& options, const Journal& journal) {
  if (const std::lock_guard lock(mutex_); failure_) throw Error(Error::Kind::Fault, *failure_);
  const api::Compilation& rules = api::Inside::compilation(model);
  brief_ = Brief{{model, request.bundle}, std::nullopt, options};
  if (request.command != commands::Command::Sweep && request.command != commands::Command::Playtest)
    return rules.run(options, this);
  brief_->vary = request.vary;
  if (request.command == commands::Command::Playtest) {
    return rules.ask(options, request.vary, [&](const auto& program) {
      return playtest::test(program, request.vary, options, this);
    });
  }
  const api::Posed posed = rules.pose(options, request.vary, api::Counts::Varied);
  return odds::sweep(*posed.program, posed.vary, posed.options, journal, api::Inside::digest(model), this);
}

std::string Exchange::serve(const Brief& brief, std::string_view task, const std::atomic<bool>& cancel) {
  brief_ = brief;
  Options options = brief.options;
  options.threads = 1;
  options.cancel = &cancel;
  try {
    const Task given = unpackTask(task);
    const bool isSweep = brief.vary && given.kind != Task::Kind::Trials;
    const api::Posed posed = api::Inside::compilation(brief.rules.model)
                                 .pose(options, brief.vary.value_or(std::vector<KnobText>{}),
                                       isSweep ? api::Counts::Varied : api::Counts::Literal);
    if (given.kind == Task::Kind::Trials)
      return packed(Reply{playtest::testPart(*posed.program, posed.vary, options, given)});
    return packed(Reply{isSweep ? odds::sweepPart(*posed.program, posed.vary, posed.options, given, *this)
                                : odds::runPart(*posed.program, options, given)});
  } catch (const Error& error) {
    // An error caused by the rules is a reply. Any other is the worker's, and the cluster should try the task
    // again.
    const std::lock_guard lock(mutex_);
    if (error.kind() == Error::Kind::Interrupted || failure_) throw;
    return packed(Reply{{}, error.kind(), error.diagnostics()});
  }
}

void Exchange::close() {
  const std::lock_guard lock(mutex_);
  isClosed_ = true;
  changed_.notify_all();
}

void Exchange::perform(const std::vector<Task>& tasks, const Budget& budget,
                       const std::function<void(std::string_view)>& take) {
  if (tasks.empty()) return;
  budget.check();
  Order order{0, packed(*brief_)};
  for (const Task& task : tasks) order.tasks.push_back(packed(task));
  {
    const std::lock_guard lock(mutex_);
    order.number = wanted_;
    waiting_ = std::move(order);
    changed_.notify_all();
  }
  try {
    collect(tasks.size(), budget, take);
  } catch (...) {
    withdraw();
    throw;
  }
  withdraw();
}

void Exchange::collect(std::size_t count, const Budget& budget,
                       const std::function<void(std::string_view)>& take) {
  std::vector<bool> isDone(count);
  std::optional<Error> failure;
  // One machine would report the earliest failure, so the tasks before one that fails are still awaited.
  for (std::size_t awaited = 0, needed = count; awaited < needed;) {
    budget.check();
    for (const auto& [task, text] : awaitDeliveries()) {
      if (task >= needed || isDone[task]) continue;
      isDone[task] = true;
      Reply reply = unpackReply(text);
      if (reply.faults.empty()) {
        take(reply.made);
      } else {
        failure.emplace(reply.kind, std::move(reply.faults));
        needed = task;
      }
    }
    while (awaited < needed && isDone[awaited]) ++awaited;
  }
  if (failure) throw Error(*failure);
}

std::vector<Exchange::Delivery> Exchange::awaitDeliveries() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, betweenChecks, [&] { return !deliveries_.empty() || failure_; });
  if (deliveries_.empty() && failure_) throw Error(Error::Kind::Fault, *failure_);
  return std::exchange(deliveries_, {});
}

void Exchange::withdraw() {
  const std::lock_guard lock(mutex_);
  ++wanted_;
  waiting_.reset();
  deliveries_.clear();
}

std::optional<Exchange::Order> Exchange::awaitOrder(double seconds) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return waiting_ || isClosed_; });
  return std::exchange(waiting_, std::nullopt);
}

bool Exchange::isClosed() const {
  const std::lock_guard lock(mutex_);
  return isClosed_;
}

bool Exchange::wants(std::uint64_t order) const {
  const std::lock_guard lock(mutex_);
  return order == wanted_;
}

void Exchange::give(std::uint64_t order, std::size_t task, std::string reply) {
  const std::lock_guard lock(mutex_);
  if (order == wanted_) deliveries_.emplace_back(task, std::move(reply));
  changed_.notify_all();
}

void Exchange::fail(Diagnostic why) {
  const std::lock_guard lock(mutex_);
  failure_ = std::move(why);
  changed_.notify_all();
}

}  // namespace oddsworth::cluster
