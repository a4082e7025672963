// Each term is compiled from its own text, in the scope of the choice. So a rule that quotes it means there
// just what it would mean in the `default:`. One that does not compile is left out of the next reading.

#include "language/compiler/terms.hpp"

#include <algorithm>

#include "language/compiler/compiler.hpp"
#include "language/compiler/phrases.hpp"

namespace oddsworth::compiler {
namespace {

constexpr std::size_t mostVariablesOffered = 40;
constexpr std::size_t mostPhrasesOffered = 40;

}  // namespace

class Annotator {
 public:
  Annotator(const ir::Rules& rules, const FileReader& readFile)
      : compiler_(sourceOf(rules), readFile, rules.added) {}

  Annotated run() {
    // Terms are compiled only once the types have settled, since a valid one could fail before that.
    compiler_.atCall_ = [this](const Instance& callee, const Bound& bound) { noteCall(callee, bound); };
    do {
      callers_.clear();
      ++compiler_.readingNumber_;
      compiler_.readRules();
    } while (compiler_.reporter_.isStale());
    compiler_.atCall_ = {};
    compiler_.beforeChoice_ = [this](const Argument* by, const Argument* byDefault) {
      offerAll(by != nullptr ? by->node : nullptr, byDefault != nullptr ? byDefault->node : nullptr);
    };
    ir::Program program = compiler_.run();
    return {std::move(program), std::move(terms_)};
  }

 private:
  using Variables = std::vector<Variable*>;

  struct Caller {
    const Instance* instance = nullptr;
    Variables locals;
    Variables lent;  // Passed as `inout`, so their own names are out of date during the call.
  };

  // What the calls that lead to a function have in common, and what any of them lends.
  struct Context {
    Variables locals;
    Variables lent;
  };

  // One text at one `choose`.
  struct Candidate {
    syntax::Tree tree;
    bool isRefused = false;
  };

  // In the order of their declarations.
  Variables localsInScope() const {
    Variables locals;
    for (const Binding* binding = compiler_.scope_.names; binding != nullptr; binding = binding->outer) {
      if (binding->variable != nullptr) locals.push_back(binding->variable);
      if (locals.size() == mostVariablesOffered) break;
    }
    std::reverse(locals.begin(), locals.end());
    return locals;
  }

  void noteCall(const Instance& callee, const Bound& bound) {
    if (compiler_.reading_.isOnlyChecking || !callee.signature.effects.records) return;
    Caller caller{&compiler_.frame_->instance, localsInScope(), {}};
    for (const Argument* argument : bound) {
      if (argument != nullptr && argument->place) caller.lent.push_back(argument->place->root);
    }
    callers_[&callee].push_back(std::move(caller));
  }

  const Context& contextOf(const Instance& instance) {
    const auto [entry, added] = contexts_.try_emplace(&instance);
    if (!added) return entry->second;
    std::optional<Variables> common;
    Variables lent;
    for (const Caller& caller : callers_[&instance]) {
      const Context& outer = contextOf(*caller.instance);
      for (const Variables* more : {&caller.lent, &outer.lent}) {
        for (Variable* variable : *more) {
          if (std::ranges::count(lent, variable) == 0) lent.push_back(variable);
        }
      }
      if (caller.instance == &instance) continue;
      Variables locals = outer.locals;
      locals.insert(locals.end(), caller.locals.begin(), caller.locals.end());
      if (!common) common = locals;
      std::erase_if(*common, [&](Variable* variable) { return std::ranges::count(locals, variable) == 0; });
    }
    return entry->second = {common.value_or(Variables{}), std::move(lent)};
  }

  void offerAll(const Node* by, const Node* byDefault) {
    // A term that itself reaches a `choose` will be rejected, so that choice needs no terms.
    if (isOffering_ || compiler_.reading_.isOnlyChecking || !compiler_.frame_->reachable) return;
    const Scoped offering(isOffering_, true);
    const Context& context = contextOf(compiler_.frame_->instance);
    offerVariables(context);
    std::size_t offered = 0;
    for (const Phrase& phrase : phrasesOf(sources(), *compiler_.scope_.file, by, byDefault)) {
      const bool mayVary = std::ranges::any_of(
          phrase.names, [&](std::string_view name) { return isWorthOffering(compiler_.findVariable(name)); });
      if (mayVary && offerText(phrase.text, context) && ++offered == mostPhrasesOffered) break;
    }
    offerCallersVariables(context);
  }

  static bool isWorthOffering(const Variable* variable) {
    return variable != nullptr && !variable->isSteady && variable->role != Variable::Role::Knob;
  }

  void offerVariables(const Context& context) {
    Variables variables;
    for (const auto& [key, global] : compiler_.reading_.globals) variables.push_back(global);
    std::ranges::sort(variables, {}, &Variable::serial);
    for (Variable* local : localsInScope()) variables.push_back(local);
    std::erase_if(variables, [&](const Variable* variable) {
      return !isWorthOffering(variable) || compiler_.findVariable(variable->name) != variable;
    });
    const std::size_t first = variables.size() - std::min(variables.size(), mostVariablesOffered);
    for (std::size_t i = first; i < variables.size(); ++i)
      offerText(std::string(variables[i]->name), context);
  }

  // Such as the `round` of a loop that calls `take_turn()`. The function cannot name it, but a player knows
  // it.
  void offerCallersVariables(const Context& context) {
    for (Variable* variable : context.locals) {
      if (!isWorthOffering(variable) || std::ranges::count(context.lent, variable) != 0 ||
          std::ranges::count(context.locals, variable->name, &Variable::name) != 1 ||
          compiler_.findVariable(variable->name) != nullptr)
        continue;
      const std::string name(variable->name);
      emit({name, nullptr, "not " + name}, [&] { return compiler_.load({variable->type, variable}); });
    }
  }

  // Returns whether it is a term here.
  bool offerText(const std::string& text, const Context& context) {
    const Span choice = compiler_.frame_->span;
    const auto [entry, added] = candidates_.try_emplace({choice.file, choice.begin, text});
    Candidate& candidate = entry->second;
    if (added) {
      const std::uint32_t file = sources().add("<term>", text, true);
      candidate.tree =
          syntax::parse(sources().text(file), {file, 0, static_cast<std::uint32_t>(text.size())});
      candidate.isRefused = !candidate.tree.errors.empty() || candidate.tree.statements.size() != 1;
    }
    if (candidate.isRefused) return false;
    const Node& node = *candidate.tree.statements[0];
    const std::uint64_t complaints = compiler_.reporter_.complaints();
    for (Variable* lent : context.lent) lent->wasRead = false;
    const Type type = emit({text, nullptr, denialOf(sources(), node), !node.is(Form::Binary)},
                           [&] { return compiler_.value(node); });
    const bool isStale = std::ranges::any_of(context.lent, [&](const Variable* lent) {
      return lent->wasRead && lent->owner != &compiler_.frame_->instance;
    });
    // A list that takes work to make, such as `hand.subsets()`, is seldom worth it.
    const bool isReadable = isAtom(type) || node.is(Form::Name) || node.is(Form::Index);
    if (compiler_.reporter_.complaints() == complaints && !isStale && isReadable && !type->slots.empty())
      return true;
    candidate.isRefused = true;
    compiler_.reporter_.learn();
    return false;
  }

  template <class Compile>
  Type emit(Term term, const Compile& compile) {
    Frame& frame = *compiler_.frame_;
    const Scoped silence(compiler_.quiet_, true);
    const auto sealed = compiler_.seal("a term", false);
    Builder::Open open = frame.open(Op::Show, {});
    frame.enter(open);
    const Operand value = compile();
    const Ids item = value.ids.empty() ? Ids{frame.integer(0)} : value.ids;
    frame.leave(Op::Exit, open.node.label,
                {frame.listOp(Op::MakeList, item,
                              value.ids.empty() ? Layout::ints() : Layout::of(value.type->slots))});
    term.type = value.type;
    const auto [entry, added] = numbers_.try_emplace({term.text, term.type}, terms_.size());
    if (added) terms_.push_back(std::move(term));
    open.node.attribute = ir::TermNumber(entry->second);
    frame.close(open, {});
    return value.type;
  }

  Sources& sources() { return compiler_.rules_->sources; }

  Compiler compiler_;
  std::map<const Instance*, std::vector<Caller>> callers_;
  std::map<const Instance*, Context> contexts_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::string>, Candidate> candidates_;
  std::map<std::pair<std::string, Type>, std::size_t> numbers_;  // In `terms_`.
  std::vector<Term> terms_;
  bool isOffering_ = false;
};

Annotated withTerms(const ir::Rules& rules) { return Annotator(rules, readerOf(rules)).run(); }

}  // namespace oddsworth::compiler
