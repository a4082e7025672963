// The two functions that the worker's script calls: one builds a request, and the other answers it.

#include <emscripten.h>
#include <fmt/core.h>

#include <new>
#include <utility>

#include "app/commands/arguments.hpp"
#include "app/commands/dispatch.hpp"
#include "editor.hpp"
#include "message.hpp"
#include "oddsworth/oddsworth.hpp"
#include "render/data/cards.hpp"
#include "render/view/answers.hpp"
#include "support/base/bounds.hpp"
#include "support/base/budget.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/one_of.hpp"

namespace oddsworth::web {
namespace {

using commands::refuse;

// Half of what the module can address, which leaves room for all that the engines do not count.
constexpr std::uint64_t mostMemory = std::uint64_t{1} << 30;

Message incoming;
std::optional<commands::Answer> latest;

// The page has its own ways to do each of these.
void refuseTerminalWords(const commands::Request& request) {
  using enum commands::Command;
  if (!isOneOf(request.command, {Run, Sweep, Solve, Tune, Weights, Compare, Check, Trace}))
    refuse("this command asks nothing of the rules");
  if (request.output || request.strategyFile || request.watch || request.resume || request.cluster ||
      !request.data.empty())
    refuse("a browser cannot reach the disk or a cluster",
           "leave out `-o`, `--strategy`, `--data`, `--watch`, `--resume` and `--cluster`");
}

// The rest of the message is the command, and then its options.
commands::Request takeRequest(Message& message, const std::vector<Folder>& folders) {
  std::vector<std::string> words;
  while (!message.isEmpty()) words.push_back(message.takeText());
  words.insert(words.begin() + 1, folders.size(), "<rules>");
  commands::Request request = commands::parse({words.begin(), words.end()},
                                              [](const Remedy& remedy) { return "`" + remedy.option + "`"; });
  // Only now do the sources get their names, one of which might look like a flag.
  for (std::size_t i = 0; i < folders.size(); ++i)
    (i == 0 ? request.source : request.secondSource) = request.words.at(i + 1) = folders[i].source.name;
  request.options.threads = 1;
  request.options.memoryLimit = std::min(mostMemory, request.options.memoryLimit.value_or(mostMemory));
  return request;
}

void ask(Message& message, commands::Hooks hooks) {
  latest.reset();
  std::vector<Folder> folders(message.takeCount());
  for (Folder& folder : folders) folder = message.takeFolder();
  const commands::Request request = takeRequest(message, folders);
  refuseTerminalWords(request);
  const Limits limits{request.options.timeLimit, request.options.memoryLimit};
  const Model model(folders[0].source, folders[0].reader(), limits);
  const Model second = folders.size() > 1 ? Model(folders[1].source, folders[1].reader(), limits) : model;
  hooks.progress = [](const Progress& progress) {
    send("progress", fmt::format(R"({{"stage":"{}","done":{},"total":{}}})", progress.stage, progress.done,
                                 progress.total));
  };
  hooks.wantsMaps = true;
  latest = commands::answer(request, model, second, hooks);
}

std::string strategyTable(Message& message) {
  std::string table;
  ask(message, {.writeStrategy = [&](std::string_view piece) { table += piece; }});
  if (!latest->report().strategy) refuse("there is no table of positions, because the game was not solved");
  return table;
}

// The rest of the message is options such as `--format csv`.
std::string renderLatest(Message& message) {
  const commands::Request request = takeRequest(message, {{}});
  constexpr int pageWidth = 100;
  return latest.value().render({.format = request.format.value_or(Format::Text),
                                .view = request.view,
                                .allRows = request.allRows,
                                .width = request.width.value_or(pageWidth),
                                .detail = request.detail});
}

// The rest of the message is the page's switches, and then options such as `--view summary`.
std::string showLatest(Message& message) {
  view::Look look{.isLive = true};
  const std::string display = message.takeText();
  look.prefersTables = display == "table";
  if (display == "heat" || display == "curves") look.prefersMaps = display == "heat";
  look.overlays = message.takeCount() != 0;
  for (std::size_t more = message.takeCount(); more > 0; --more) look.mostOutcomes *= 4;
  look.view = takeRequest(message, {{}}).view;
  look.measures = latest.value().measures;
  return std::visit([&](const auto& answer) { return data::cardsOf(view::documentOf(answer, look)); },
                    latest->found);
}

// The editor has no time limit, because the page ends a worker whose answer is no longer wanted.
std::string readForEditor(std::string_view verb, const Folder& folder) {
  const Options limits{.memoryLimit = mostMemory};
  const Budget budget(limits);
  const InForce inForce(&budget);
  return verb == "outline" ? outlineOf(folder) : translate(folder.source);
}

void obey(Message& message) {
  const std::string verb = message.takeText();
  if (verb == "render") return send("done", renderLatest(message));
  if (verb == "show") return send("done", showLatest(message));
  if (verb == "strategy") return send("done", strategyTable(message));
  if (verb == "outline" || verb == "translate")
    return send("done", readForEditor(verb, message.takeFolder()));
  if (verb == "reference") return send("done", listReference());
  if (verb == "examples") return send("done", listExamples());
  ask(message, {});
  send(latest->isMet ? "done" : "unmet", latest->render({Format::Json}));
}

void complain(const char* kind, const Error& error) { send(kind, render(error, {Format::Json})); }

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE char* addPart(std::size_t bytes) { return incoming.add(bytes); }

extern "C" EMSCRIPTEN_KEEPALIVE void perform() {
  Message message = std::exchange(incoming, {});
  try {
    obey(message);
  } catch (const Error& error) {
    complain(error.kind() == Error::Kind::Fault ? "fault" : "limit", error);
  } catch (const std::bad_alloc&) {
    complain("limit", {Error::Kind::Limit, diagnose(Cause::MemoryLimit, "the browser ran out of memory")});
  } catch (const std::exception& failure) {
    complain("crash", {Error::Kind::Fault, internalFault(failure.what())});
  }
}

}  // namespace oddsworth::web
