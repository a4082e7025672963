#include <algorithm>
#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/stopping.hpp"
#include "question/arguments.hpp"

namespace oddsworth::cli {
namespace {

Status obey(const Arguments& arguments) {
  Request request;
  if (asksForJson(arguments)) request.format = Format::Json;
  try {
    request = parse(arguments);
    return perform(request);
  } catch (const ReaderGone&) {
    return Status::Done;
  } catch (const Error& error) {
    return complain(error, request);
  } catch (const std::bad_alloc&) {
    return complain({Error::Kind::Limit, Diagnostic{"the computer ran out of memory"}}, request);
  } catch (const std::exception& failure) {
    return complain(
        {Error::Kind::Fault, Diagnostic{failure.what(), "this is a fault in Oddsworth, not in your rules"}},
        request);
  }
}

}  // namespace
}  // namespace oddsworth::cli

int main(int count, char** words) {
  oddsworth::cli::handleSignals();
  return static_cast<int>(oddsworth::cli::obey({words + std::min(count, 1), words + count}));
}
