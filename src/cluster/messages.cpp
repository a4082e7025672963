#include "cluster/messages.hpp"

#include "api/inside.hpp"
#include "base/tape.hpp"
#include "study/entries.hpp"

namespace oddsworth {

// A tape finds these by the namespace of its own type.
static void fields(Tape& tape, Source& source) {
  tape(source.name, source.dialect);
  tape.verbatim(source.text);
}
static void fields(Tape& tape, api::Bundle::File& file) { tape(file.from, file.path, file.found); }
static void fields(Tape& tape, api::Bundle& bundle) { tape(bundle.source, bundle.files); }
static void fields(Tape& tape, Task& task) {
  tape(task.kind, task.first, task.end, task.setting, task.skipsExact, task.mayDivide);
}
static void fields(Tape& tape, cluster::Reply& reply) {
  tape(reply.kind, reply.faults);
  tape.verbatim(reply.made);
}

}  // namespace oddsworth

namespace oddsworth::cluster {
namespace {

template <class... Items>
std::string taped(Items... items) {
  Tape tape;
  tape(items...);
  return tape.written();
}

template <class... Items>
void untape(std::string_view text, Items&... items) {
  try {
    Tape tape(text);
    tape(items...);
  } catch (const Tape::Damaged&) {
    throw Error(Error::Kind::Fault,
                Diagnostic{"this was packed by another version of Oddsworth, or damaged"});
  }
}

Model compiled(const api::Bundle& bundle) {
  return Model(bundle.source, [&](const std::string& from, const std::string& path) -> std::optional<Source> {
    for (const api::Bundle::File& file : bundle.files) {
      if (file.from == from && file.path == path) return file.found;
    }
    return std::nullopt;
  });
}

}  // namespace

std::string packed(const Model& model) { return taped(api::Inside::bundle(model)); }

Model unpackModel(std::string_view text) {
  api::Bundle bundle;
  untape(text, bundle);
  return compiled(bundle);
}

std::string packed(const Brief& brief) {
  return taped(api::Inside::bundle(brief.model), brief.vary, brief.options, brief.options.jit);
}

Brief unpackBrief(std::string_view text) {
  api::Bundle bundle;
  std::optional<std::vector<KnobText>> vary;
  Options options;
  untape(text, bundle, vary, options, options.jit);
  return {compiled(bundle), std::move(vary), std::move(options)};
}

std::string packed(Task task) { return taped(task); }

Task unpackTask(std::string_view text) {
  Task task;
  untape(text, task);
  return task;
}

std::string packed(Reply reply) { return taped(std::move(reply)); }

Reply unpackReply(std::string_view text) {
  Reply reply;
  untape(text, reply);
  return reply;
}

}  // namespace oddsworth::cluster
