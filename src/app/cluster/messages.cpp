#include "app/cluster/messages.hpp"

#include "questions/odds/entries.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/serializer.hpp"

namespace oddsworth {

// A serializer finds these by the namespace of its own type.
static void fields(Serializer& serializer, std::pair<std::string, std::string>& column) {
  serializer(column.first, column.second);
}
static void fields(Serializer& serializer, Source& source) {
  serializer(source.name, source.dialect);
  serializer.verbatim(source.text);
  serializer(source.joined, source.columns);
}
static void fields(Serializer& serializer, commands::Bundle::File& file) {
  serializer(file.from, file.path, file.found);
}
static void fields(Serializer& serializer, commands::Bundle& bundle) {
  serializer(bundle.source, bundle.files, bundle.limits.timeLimit, bundle.limits.memoryLimit);
}
static void fields(Serializer& serializer, Task& task) {
  serializer(task.kind, task.first, task.end, task.setting, task.skipsExact, task.mayDivide);
  serializer.verbatim(task.trials);
}
static void fields(Serializer& serializer, cluster::Reply& reply) {
  serializer(reply.kind, reply.faults);
  serializer.verbatim(reply.made);
}

}  // namespace oddsworth

namespace oddsworth::cluster {
namespace {

template <class... Items>
std::string serialized(Items... items) {
  Serializer serializer;
  serializer(items...);
  return serializer.written();
}

template <class... Items>
void deserialize(std::string_view text, Items&... items) {
  try {
    Serializer serializer(text);
    serializer(items...);
  } catch (const Serializer::Damaged&) {
    refuse(Cause::Cluster, "this was packed by another version of Oddsworth, or damaged");
  }
}

template <class Item>
Item unpacked(std::string_view text) {
  Item item;
  deserialize(text, item);
  return item;
}

Portable compiled(commands::Bundle bundle, const Limits& limits) {
  const auto readFile = [&](const std::string& from, const std::string& path) -> std::optional<Source> {
    for (const commands::Bundle::File& file : bundle.files) {
      if (file.from == from && file.path == path) return file.found;
    }
    return std::nullopt;
  };
  const Model model(bundle.source, readFile, limits);
  return {model, std::make_shared<commands::Bundle>(std::move(bundle))};
}

}  // namespace

std::string packed(const Portable& portable) { return serialized(*portable.bundle); }

Portable unpackModel(std::string_view text, const std::atomic<bool>& cancel) {
  auto bundle = unpacked<commands::Bundle>(text);
  const Limits limits{bundle.limits.timeLimit, bundle.limits.memoryLimit, &cancel};
  return compiled(std::move(bundle), limits);
}

std::string packed(const Brief& brief) {
  return serialized(*brief.rules.bundle, brief.vary, brief.options, brief.options.jit);
}

Brief unpackBrief(std::string_view text) {
  commands::Bundle bundle;
  std::optional<std::vector<KnobText>> vary;
  Options options;
  deserialize(text, bundle, vary, options, options.jit);
  // A busy worker may be slower to read the rules than whoever asked, who keeps the time.
  const Limits limits{.memoryLimit = bundle.limits.memoryLimit};
  return {compiled(std::move(bundle), limits), std::move(vary), std::move(options)};
}

std::string packed(Task task) { return serialized(std::move(task)); }

Task unpackTask(std::string_view text) { return unpacked<Task>(text); }

std::string packed(Reply reply) { return serialized(std::move(reply)); }

Reply unpackReply(std::string_view text) { return unpacked<Reply>(text); }

}  // namespace oddsworth::cluster
