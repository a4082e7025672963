#include <cstddef>
#include <cstdint>

#include "fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  oddsworth::fuzz::ODDSWORTH_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
