// A test's body while it is being written: its statements so far, and how each node is spelled.
#pragma once

#include "runtime/writer/Literals.h"
#include "runtime/writer/Usage.h"
#include "runtime/writer/Words.h"

#include <set>
#include <string>
#include <vector>

namespace allele::writer {

struct Style {
  model::Language language = model::Language::Cxx;
  bool hasAsConst = true; // C++17
  /// No GoogleTest, and every array has exactly the size that the search gave it.
  bool isReproducer = false;
};

/// An expression for a node's object.
struct Value {
  enum class Form : std::uint8_t {
    Object,  // the object itself
    Single,  // the object, which is an array's only element
    Array,   // an array of them
    Pointer, // a pointer to it
  };

  std::string text;
  Form form = Form::Object;
  model::TypeId type = model::kNo<model::TypeId>;
  bool isConst = false;
  bool isTemporary = false;
  /// A Pointer that came from the subject, and that no assertion has checked yet.
  bool mayBeNull = false;
  /// For an Array: an expression for its number of elements, if there is one.
  std::string length;

  bool isObject() const { return form == Form::Object || form == Form::Single; }
};

class Scope {
public:
  Scope(const model::Program &program, const Vocabulary &vocabulary, const sequence::ObservedTest &observed,
        const Style &style);
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;

  bool isC() const { return style.language == model::Language::C; }
  const model::Type &typeOf(sequence::NodeId id) const { return program.types[test[id].type]; }

  /// Claims a variable's name: the first of `wishes` that is allowed, numbered if it is taken.
  std::string claim(const Words &wishes);
  /// The same, after what receives the node, or else its type, or else `fallback`.
  std::string claimFor(sequence::NodeId id, const std::string &fallback);

  // Statements come without their semicolon.
  void add(const std::string &statement);
  void addAssertion(const std::string &macro, const std::vector<std::string> &arguments);
  /// Declares an object whose destructor may reach anything that it was given.
  void addOwner(const std::string &statement);
  /// Puts the statement before every such object, so that what it declares outlives them.
  void addStorage(const std::string &statement);
  bool hasOwner() const { return firstOwner_.has_value(); }

  std::string addressOf(sequence::NodeId id);
  /// Stops the test here if the node's pointer is null. Does nothing the second time.
  void guard(sequence::NodeId id);

  std::string text() const;
  std::size_t statementCount() const { return statements_.size() - assertionCount_; }

  const model::Program &program;
  const Vocabulary &vocabulary;
  const sequence::Test &test;
  const Style style;
  const Usage usage;
  std::set<std::string> includes;
  const Literals literals;
  model::Table<sequence::NodeId, Value> values;

private:
  std::vector<std::string> statements_;
  std::size_t assertionCount_ = 0;
  std::optional<std::size_t> firstOwner_;
  std::set<std::string> names_;
};

} // namespace allele::writer
