#include "engines/records/arrange.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

namespace oddsworth::records {
namespace {

class RowOrder {
 public:
  explicit RowOrder(const ir::Rules& rules) : rules_(rules) {}

  int operator()(const Value& a, const Value& b) const {
    if (a.isNumber() || a.kind() != b.kind()) return compare(a, b);
    if (a.kind() == Value::Kind::Text && place(a) != place(b)) return place(a) < place(b) ? -1 : 1;
    for (std::size_t i = 0; i < std::min(a.items().size(), b.items().size()); ++i) {
      if (const int found = (*this)(a.items()[i], b.items()[i]); found != 0) return found;
    }
    return compare(a, b);
  }

 private:
  // Long rules have thousands of texts, and most outputs none.
  std::size_t place(const Value& text) const {
    if (places_.empty()) {
      for (const std::string& each : rules_.texts) places_.try_emplace(each, places_.size());
    }
    const auto found = places_.find(text.text());
    return found != places_.end() ? found->second : places_.size();
  }

  const ir::Rules& rules_;
  mutable std::unordered_map<std::string_view, std::size_t> places_;
};

}  // namespace

std::vector<Kind> labelKinds(const ir::OutputSite& site) {
  std::vector<Kind> kinds;
  for (const ir::Type* type : site.labelTypes)
    kinds.insert(kinds.end(), type->slots.begin(), type->slots.end());
  return kinds;
}

Heading headingOf(const ir::Rules& rules, std::size_t site, const Slot* slots) {
  const ir::OutputSite& output = rules.outputs[site];
  Heading heading{output.pieces[0], site, {}};
  for (std::size_t i = 0; i < output.labelTypes.size(); ++i) {
    const ir::Type& type = *output.labelTypes[i];
    heading.values.push_back(ir::describe(type, slots));
    heading.label += heading.values.back().toString() + output.pieces[i + 1];
    // "5%" comes before "10%".
    if (type.guise == ir::Type::Guise::Formatted) heading.values.back() = ir::describe(*type.parts[0], slots);
    slots += type.slots.size();
  }
  return heading;
}

bool comesBefore(const Heading& a, const Heading& b) {
  if (a.site != b.site) return a.site < b.site;
  return std::lexicographical_compare(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(),
                                      [](const Value& x, const Value& y) { return compare(x, y) < 0; });
}

void sortRows(const ir::Rules& rules, std::vector<Row>& rows) {
  const RowOrder order(rules);
  const auto before = [&](const Row& a, const Row& b) { return order(a.value, b.value) < 0; };
  if (!std::is_sorted(rows.begin(), rows.end(), before)) std::sort(rows.begin(), rows.end(), before);
}

}  // namespace oddsworth::records
