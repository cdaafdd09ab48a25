// The callables and helpers of a unit, while they are being made up.
#pragma once

#include "passes/ast/Subject.h"
#include "passes/thunks/Plan.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace allele::thunks {

/// Patterns, declarators and helper texts may hold library marks. References to entries stay valid.
class Draft {
public:
  struct Entry {
    model::Callable callable;
    std::string guard; // see thunkText
    std::string macro;
    bool isSpeculative = false;
    bool isReported = false;
  };

  explicit Draft(ast::Subject &subject) : subject(subject), types(subject.types()) {}

  /// Does nothing if the key is taken.
  model::CallableId add(Entry entry);
  /// Adds a callable that belongs to `type`, and is available wherever the type is.
  model::CallableId addFor(model::TypeId type, model::Callable callable, std::string guard = {});
  /// `thunkText` is what the unit gets in place of the helper's text, if that differs.
  std::uint32_t addHelper(model::Helper helper, std::string thunkText = {});
  bool hasHelper(const std::string &key) const;
  /// An identifier like `wanted`: the same for one `owner`, and different for any other.
  std::string uniqueName(std::string_view wanted, const std::string &owner);

  bool isCxx() const { return subject.cxxYear() != 0; }
  model::Slot voidSlot() const;
  /// A size_t that counts the elements of parameter `pointer`.
  model::Slot lengthSlot(std::string name, std::uint32_t pointer) const;
  model::Slot pointerSlot(const model::Slot &element, bool isConst, std::string name = {}) const;
  model::Slot referenceSlot(model::TypeId type, bool isConst) const;
  /// How to take a value that is to be stored: by constant reference if it is a class that can be copied.
  model::Slot inputSlot(model::Slot value) const;
  /// "$0, $1...", moving from those that must be moved from.
  std::string placeholders(const std::vector<model::Slot> &parameters) const;

  const std::deque<Entry> &entries() const { return entries_; }
  Plan finish() const;

  ast::Subject &subject;
  ast::TypeTable &types;

private:
  std::deque<Entry> entries_;
  std::map<std::string, model::CallableId> entryOfKey_;
  std::vector<model::Helper> helpers_;
  std::vector<std::string> helperTexts_;
  std::map<std::string, std::string> ownerOfName_;
};

std::string lowercase(std::string text);
/// Whether `name` holds one of the lowercase `words`, in any case.
bool mentions(const std::string &name, std::initializer_list<std::string_view> words);

} // namespace allele::thunks
