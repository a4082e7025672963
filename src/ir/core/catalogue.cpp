#include "ir/core/catalogue.hpp"

#include "support/values/lists.hpp"

namespace oddsworth::ir {
namespace {

bool isUsual(Kind kind, std::optional<Slot> usual, std::optional<Slot> given) {
  return usual && given && compareSlots(kind, *usual, *given, Reals::Strict) == 0;
}

// In quotes if it could be taken for a list of names, for a name with fields, or for no card at all.
std::string unmistakable(const std::string& name) {
  const bool isPlain = !name.empty() && name != "none" && name.front() != ' ' && name.back() != ' ' &&
                       name.find_first_of("()[],:\"\\\n") == std::string::npos &&
                       name.find("×") == std::string::npos;
  if (isPlain) return name;
  std::string quoted = "\"";
  for (const char letter : name) {
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return quoted + '"';
}

}  // namespace

void Catalogue::add(const Type& type, const Card& card) {
  std::optional<std::string> name;
  if (card[nameSlot_]) name = textOf(*toList(*card[nameSlot_]));
  Card& usual = usual_.try_emplace(name, Usual{card}).first->second.card;
  for (std::size_t slot = 0; slot < card.size(); ++slot) {
    if (!isUsual(type.slots[slot], usual[slot], card[slot])) usual[slot].reset();
  }
}

void Catalogue::tellApartFrom(const Catalogue& other) {
  for (auto& [name, usual] : usual_) usual.isInAnotherStruct |= name && other.usual_.contains(name);
}

std::vector<std::pair<std::string, Catalogue::Card>> Catalogue::cards() const {
  std::vector<std::pair<std::string, Card>> all;
  for (const auto& [name, usual] : usual_) {
    if (name) all.emplace_back(*name, usual.card);
  }
  return all;
}

std::string Catalogue::wordsFor(const Type& type, const Slot* slots, const Value& whole) const {
  const std::string& name = whole.items()[nameField_].text();
  auto found = usual_.find(name);
  if (found == usual_.end()) found = usual_.find(std::nullopt);
  const Usual* usual = found != usual_.end() ? &found->second : nullptr;
  std::vector<std::string> fields;
  std::vector<Value> items;
  for (std::size_t field = 0, slot = 0; field < type.parts.size(); ++field) {
    bool goesWithoutSaying = usual != nullptr;
    for (const Kind kind : type.parts[field]->slots) {
      goesWithoutSaying = goesWithoutSaying && isUsual(kind, usual->card[slot], slots[slot]);
      ++slot;
    }
    if (goesWithoutSaying || field == nameField_) continue;
    fields.push_back(type.members[field]);
    items.push_back(whole.items()[field]);
  }
  const std::string lead =
      (usual != nullptr && usual->isInAnotherStruct ? type.name + ": " : "") + unmistakable(name);
  return fields.empty() ? lead : Value::ofStruct(lead, std::move(fields), std::move(items)).brief();
}

}  // namespace oddsworth::ir
