#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cli/request.hpp"

namespace oddsworth::cli {

/// The library keeps to a budget by counting its own work, so it cannot see a wait for input, or the size of
/// a page being rendered. While this lives, the program ends if it goes well past `--time-limit` or
/// `--memory-limit`, whatever it is doing. Without those flags it does nothing.
class Watchdog {
 public:
  explicit Watchdog(const Request& request);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

 private:
  void watch();

  const Request& request_;
  std::mutex mutex_;
  std::condition_variable dismissed_;
  bool isDismissed_ = false;
  std::thread thread_;
};

}  // namespace oddsworth::cli
