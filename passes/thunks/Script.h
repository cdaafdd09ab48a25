// The source text of functions that stand in for the subject's surroundings.
#pragma once

#include "passes/thunks/Draft.h"

#include <string>
#include <vector>

namespace allele::thunks {

/// "arg1" for parameter 0.
std::string argumentName(std::size_t index);

/// Defines a function, of which `body` uses the parameters that it mentions. Each line of the body starts
/// with two spaces.
std::string functionText(const Draft &draft, const std::string &name, const ast::Signature &signature,
                         const std::string &body);

/// The body of a function that returns zero, null or a default value.
std::string emptyBody(const Draft &draft, const model::Slot &result);

/// A list of values that a test loads, and a stand-in hands out one by one.
class Script {
public:
  /// Its variables' names start with `name`.
  Script(Draft &draft, std::string name, model::Slot element);
  static bool canReturn(const Draft &draft, const model::Slot &result);

  std::string next() const { return name_ + "_results"; }
  std::string left() const { return name_ + "_left"; }
  std::string variables(const std::string &storage = "static ") const;
  /// Returns the next value, or zero once there is none.
  std::string body() const;

  /// The function that loads it, which then returns `returned` if that is not empty.
  std::string loaderPrototype(const std::string &loader,
                              const std::string &resultDeclarator = "void $") const;
  std::string loaderText(const std::string &loader, const std::string &resultDeclarator = "void $",
                         const std::string &returned = {}) const;
  /// With a void result, and no key or helper yet.
  model::Callable loaderCall(const std::string &loader) const;

private:
  Draft &draft_;
  std::string name_;
  model::Slot element_;
  model::Slot results_;
};

} // namespace allele::thunks
