#include "driver/change/Selection.h"

#include "driver/change/Reach.h"
#include "driver/project/Patterns.h"
#include "runtime/model/Linker.h"
#include "runtime/os/Files.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

namespace allele::change {
namespace {

namespace fs = std::filesystem;
using project::shownPath;

const project::Patterns kProse = {"*.md",       "*.rst",      "*.adoc",     "README*", "LICEN[CS]E*",
                                  "COPYING*",   "CHANGELOG*", "ChangeLog",  "NEWS*",   "AUTHORS*",
                                  ".gitignore", ".clang-*",   "allele.toml"};

/// Why a change cannot be followed.
struct Doubt {
  std::string reason;
};

/// Any other file may be read by a test, or decide how the code is built.
void requireOnlyCode(const fs::path &suite, const History &history, const Reach &reach) {
  const bool linksOwnLibrary =
      llvm::Regex(R"re(-L|\.(a|o|so[.0-9]*)[")[:space:]])re").match(os::readText(suite / "CMakeLists.txt"));
  for (const fs::path &path : history.changed()) {
    const bool isHarmless = model::liesIn(path, suite) ? path.filename() != "CMakeLists.txt"
                            : isCode(path)             ? !linksOwnLibrary || reach.inputs.contains(path)
                                                       : project::matches(path.filename(), kProse);
    if (!isHarmless)
      throw Doubt{shownPath(path) + " has changed"};
  }
}

/// The code that the suite was generated from. Only there is it known what each test runs.
Overlay codeOfSuite(const History &history, const Reach &reach) {
  Overlay overlay;
  for (const auto &[path, digest] : reach.inputs)
    if (!fs::is_regular_file(path) || os::digestOf(os::readText(path)) != digest)
      if (!overlay.emplace(path, history.findText(path, digest)).first->second)
        throw Doubt{"the suite was generated from a version of " + shownPath(path) +
                    " that git does not have"};
  return overlay;
}

/// No test is credited with what runs before `main` or after it.
void requireSameStart(const Outline &subject, const Symbols &changed) {
  const Symbols affected = withUsers(subject, changed, [](const std::string &) { return true; });
  if (affected.contains("llvm.global_ctors") || affected.contains("llvm.global_dtors"))
    throw Doubt{"the change may show in code that runs before or after `main`"};
}

/// "Suite_Name_Test", if the symbol is part of the class that GoogleTest makes of a test.
std::string testClassOf(const std::string &symbol) {
  static const llvm::Regex kClass("([A-Za-z0-9_]+_Test)(::TestBody\\(\\))?$");
  const std::string name = symbol.find("_Test") == std::string::npos ? "" : llvm::demangle(symbol);
  llvm::SmallVector<llvm::StringRef> parts;
  return kClass.match(name, &parts) ? parts[1].str() : "";
}

std::set<std::string> affectedTests(const Comparison &comparison, const Reach &reach) {
  const auto isSubject = [&](const project::Source &unit) {
    return reach.inputs.contains(fs::weakly_canonical(unit.path));
  };
  requireSameStart(comparison.outline(isSubject), comparison.changed());
  std::map<std::string, std::string> testOfClass;
  for (std::string name : reach.tests) {
    std::string &test =
        testOfClass[name.substr(0, name.find('.')) + '_' + name.substr(name.find('.') + 1) + "_Test"];
    test = std::move(name);
  }
  // Data, and code that is not under test, are charged to whatever uses them.
  const auto isUncredited = [&](const std::string &symbol) {
    return !reach.functions.contains(symbol) && testClassOf(symbol).empty();
  };
  Symbols affected = comparison.changed();
  if (std::ranges::any_of(affected, isUncredited))
    affected =
        withUsers(comparison.outline([](const project::Source &) { return true; }), affected, isUncredited);

  std::set<std::string> tests;
  for (const std::string &symbol : affected)
    if (const auto function = reach.functions.find(symbol); function != reach.functions.end())
      for (const std::size_t test : function->second)
        tests.insert(reach.tests[test]);
    else if (const auto test = testOfClass.find(testClassOf(symbol)); test != testOfClass.end())
      tests.insert(test->second);
  return tests;
}

} // namespace

Selection selectTests(const fs::path &suite, const History &history,
                      const std::function<Comparison()> &compare) {
  const Reach reach = readReach(suite);
  Selection selection{.total = reach.tests.size()};
  try {
    requireOnlyCode(suite, history, reach);
    const Overlay then = history.codeThen(suite);
    const Overlay origin = codeOfSuite(history, reach);
    if (then.empty())
      return selection;
    Comparison comparison = compare();
    comparison.addVersion(then);
    // A test that runs nothing that differs between the three does the same in all of them.
    if (!comparison.changed().empty() && origin != then)
      comparison.addVersion(origin);
    if (!comparison.failures().empty())
      throw Doubt{shownPath(*comparison.failures().begin()) +
                  " does not compile both before and after the change"};
    if (!comparison.changed().empty())
      selection.tests = affectedTests(comparison, reach);
  } catch (const Doubt &doubt) {
    selection.doubt = doubt.reason;
  }
  return selection;
}

std::string describeChangedCode(const Comparison &comparison, const Overlay &then) {
  const Outline outline = comparison.outline([](const project::Source &) { return true; });
  const Symbols changed = withUsers(outline, comparison.changed(), [&](const std::string &symbol) {
    return outline.contains(symbol) && !outline.at(symbol).isFunction;
  });
  std::string lines;
  for (const auto &[path, text] : then)
    lines += path.string() + '\n';
  for (const auto &[symbol, definition] : outline)
    if (definition.isFunction)
      lines += (changed.contains(symbol) ? '+' : '=') + symbol + '\n';
  return lines;
}

} // namespace allele::change
