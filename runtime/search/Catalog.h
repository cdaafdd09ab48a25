// What the generator can call, and how it can come by an object of each type.
#pragma once

#include "runtime/contracts/Contracts.h"
#include "runtime/sequence/Values.h"

#include <map>
#include <optional>
#include <vector>

namespace allele::search {

struct Producer {
  model::CallableId callable = model::kNo<model::CallableId>;
  /// The pointer-to-pointer parameter through which the object comes, if it is not the result.
  std::optional<std::uint32_t> outputParameter;
  bool isConst = false;
  bool isByValue = false;
  /// The longest chain of calls that it takes at least.
  std::uint32_t depth = 0;
};

struct Consumer {
  model::CallableId callable = model::kNo<model::CallableId>;
  std::uint32_t parameter = 0;
};

class Catalog {
public:
  Catalog(const model::Program &program, const contracts::Contracts &contracts, bool includesInternals);

  bool includesInternals() const { return includesInternals_; }
  /// The subject's callables that arguments can be made for, and the setters and scripts that set the scene.
  const std::vector<model::CallableId> &actions() const { return actions_; }
  const std::vector<model::CallableId> &settings() const { return settings_; }
  bool isUsable(model::CallableId callable) const { return depths_[callable] != kUnreachable; }

  /// The API's functions that are not usable, each with the reason.
  std::vector<model::Skipped> unusableFunctions() const;

  /// Of the type or of one derived from it, the shallowest first.
  const std::vector<Producer> &producersOf(model::TypeId type) const { return producers_[type]; }
  /// Actions and setters that take the type or a base of it.
  const std::vector<Consumer> &consumersOf(model::TypeId type) const { return consumers_[type]; }
  /// Those that take it first, and may change it. Assignments come first.
  const std::vector<Consumer> &changersOf(model::TypeId type) const { return changers_[type]; }
  /// Those of them that take a string second, and then either a value or give a part to change.
  const std::vector<model::CallableId> &keyedSettersOf(model::TypeId type) const {
    return keyedSetters_[type];
  }
  /// The setters of its fields that take an array and its length.
  const std::vector<model::CallableId> &arraySettersOf(model::TypeId type) const {
    return arraySetters_[type];
  }
  /// The actions with the same parameter types, itself included.
  const std::vector<model::CallableId> &siblingsOf(model::CallableId callable) const;
  /// Whether a test may make one by filling in its fields.
  bool isFillable(model::TypeId type) const;
  /// Whether the node's object can stand where `wanted` is asked for.
  bool provides(const sequence::Test &test, sequence::NodeId id, const sequence::Referent &wanted) const;
  /// One of the allele_* functions; unset if no unit has it.
  model::CallableId environment(std::string_view name) const;

private:
  static constexpr std::uint32_t kUnreachable = UINT32_MAX;

  bool needsProducer(model::TypeId type) const;
  bool isAllowed(model::CallableId callable) const;
  std::uint32_t depthOf(model::CallableId callable, bool settlesForNull) const;
  void findDepths(bool settlesForNull);
  void addProducts(model::CallableId callable);
  void addProducer(model::TypeId type, Producer producer);
  bool isKeyed(const model::Callable &callable) const;
  void addUses(model::CallableId callable);
  std::vector<model::TypeId> signatureOf(model::CallableId callable) const;

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  bool includesInternals_;
  model::Table<model::CallableId, std::uint32_t> depths_;
  model::Table<model::TypeId, std::vector<Producer>> producers_;
  model::Table<model::TypeId, std::vector<Consumer>> consumers_;
  model::Table<model::TypeId, std::vector<Consumer>> changers_;
  model::Table<model::TypeId, std::vector<model::CallableId>> arraySetters_;
  model::Table<model::TypeId, std::vector<model::CallableId>> keyedSetters_;
  std::vector<model::CallableId> actions_;
  std::vector<model::CallableId> settings_;
  std::map<std::vector<model::TypeId>, std::vector<model::CallableId>> bySignature_;
  model::Table<model::CallableId, const std::vector<model::CallableId> *> siblings_;
  std::map<std::string, model::CallableId, std::less<>> environment_;
};

} // namespace allele::search
