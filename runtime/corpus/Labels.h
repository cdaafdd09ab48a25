// Names for the parts of a program that stay the same when it is edited, moved or linked in another order.
#pragma once

#include "runtime/model/Program.h"

#include <unordered_map>

namespace allele::corpus {

template <class Id>
class Labelling {
public:
  /// To be called for each identifier in turn. A label that is taken gets a number.
  void add(const std::string &label) {
    const std::size_t uses = ++uses_[label];
    const Id id = labels_.add(uses == 1 ? label : label + " #" + std::to_string(uses));
    ids_.emplace(labels_[id], id);
  }

  const std::string &operator[](Id id) const { return labels_[id]; }
  /// Unset if nothing has the label.
  Id find(const std::string &label) const {
    const auto found = ids_.find(label);
    return found == ids_.end() ? model::kNo<Id> : found->second;
  }

private:
  model::Table<Id, std::string> labels_;
  std::unordered_map<std::string, Id> ids_;
  std::unordered_map<std::string, std::size_t> uses_;
};

/// Each is printable ASCII.
struct Labels {
  explicit Labels(const model::Program &program);

  Labelling<model::UnitId> units;
  Labelling<model::TypeId> types;
  Labelling<model::CallableId> callables;
  Labelling<model::GoalId> goals;
};

/// Any bytes as printable ASCII: the others, and '%', become %XX.
std::string escape(std::string_view bytes);
/// Throws std::invalid_argument if a '%' lacks its digits.
std::string unescape(std::string_view text);

} // namespace allele::corpus
