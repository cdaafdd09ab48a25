// How a test uses each of its nodes, and so which of them need a variable.
#pragma once

#include "runtime/sequence/Suite.h"
#include "runtime/writer/Vocabulary.h"

#include <string>
#include <vector>

namespace allele::writer {

enum class Passing : std::uint8_t {
  Copy,
  Address,
  Reference,
  ConstReference,
  RvalueReference,
  Part, // the operand of a Container, an End or an Output
};

/// A parameter, a field or an element that receives a node.
struct Use {
  sequence::NodeId user = model::kNo<sequence::NodeId>;
  std::size_t index = 0;
  sequence::NodeId operand = model::kNo<sequence::NodeId>;
  model::TypeId type = model::kNo<model::TypeId>;
  Passing passing = Passing::Copy;
  std::string name;
  const model::Callable *callable = nullptr; // for a parameter

  const model::Slot *slot() const { return callable != nullptr ? &callable->parameters[index] : nullptr; }
  bool isExact() const { return callable != nullptr && callable->needsExactTypes; }
  bool isReceiver() const;
};

class Usage {
public:
  /// The test must be normalised.
  Usage(const model::Program &program, const Vocabulary &vocabulary, const sequence::ObservedTest &observed);

  Use useOf(sequence::NodeId user, std::size_t index) const;
  const std::vector<Use> &usesOf(sequence::NodeId id) const { return nodes_[id].uses; }
  /// Empty unless the node is a call.
  const sequence::CallRecord &recordOf(sequence::NodeId id) const { return nodes_[id].record; }
  /// Whether an assertion after some other call refers to it.
  bool isObservedLater(sequence::NodeId id) const { return nodes_[id].isObservedLater; }
  /// Whether it is spelled where it is used, with no statement of its own.
  bool isInline(sequence::NodeId id) const { return nodes_[id].isInline; }
  /// Whether it has the same contents wherever in the test it is made.
  bool isConstant(sequence::NodeId id) const { return nodes_[id].isConstant; }
  /// Whether nothing may write to it.
  bool isReadOnly(sequence::NodeId id) const;
  /// Whether the call does nothing but give a value that the test could do without.
  bool isPure(sequence::NodeId call) const;
  /// Whether a variable of this type runs a destructor that may reach the subject's code.
  bool hasDestructor(model::TypeId type) const;

private:
  struct Facts {
    std::vector<Use> uses;
    sequence::CallRecord record;
    bool isObservedLater = false;
    bool isInline = false;
    bool isConstant = false;
    sequence::NodeId statement = model::kNo<sequence::NodeId>; // the node whose statement evaluates it
  };

  bool decideInline(sequence::NodeId id) const;
  bool decideInlineCall(sequence::NodeId id, const Use &use) const;
  bool takesTemporary(const Use &use) const;
  bool mayKeepReference(const Use &use) const;
  bool hasEffectBetween(sequence::NodeId first, sequence::NodeId last) const;

  const model::Program &program_;
  const Vocabulary &vocabulary_;
  const sequence::Test &test_;
  model::Table<sequence::NodeId, Facts> nodes_;
};

/// Whether the type is the named template or alias of the standard library.
bool isStandard(const model::Type &type, std::initializer_list<std::string_view> names);
bool isStringView(const model::Type &type);

} // namespace allele::writer
