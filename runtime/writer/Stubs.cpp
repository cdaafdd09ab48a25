#include "runtime/writer/Stubs.h"

#include "runtime/writer/SourceText.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::Language;

/// The unit whose language and flags the stub was written for.
model::UnitId unitOf(const model::Program &program, std::uint32_t helper) {
  for (const model::Callable &callable : program.callables)
    if (std::ranges::count(callable.helpers, helper) != 0)
      return callable.unit;
  for (const model::UnitId unit : program.units.ids())
    if (program.sees(unit, program.helpers[helper].declaredIn))
      return unit;
  return *program.units.ids().begin();
}

/// No test reached these in the search, but the link needs them.
std::string writeTraps(const std::vector<const model::Import *> &imports) {
  std::string text =
      commentLine("The subject refers to these, nothing defines them, and no test needs them.", Language::C);
  for (std::size_t index = 0; index < imports.size(); ++index) {
    const std::string function = "void undefined_" + std::to_string(index + 1) + "(void)";
    text.append("\n").append(commentLine(imports[index]->name, Language::C));
    text.append(function).append(" __asm__(").append(Literals::string(imports[index]->symbol)).append(");\n");
    // A test's headers may define a template that the subject's sources only declared.
    text.append("__attribute__((weak)) ").append(function).append(" { __builtin_trap(); }\n");
  }
  return text;
}

} // namespace

void addStubs(Project &project, const Subject &subject) {
  const model::Program &program = subject.program;
  std::map<std::pair<std::string, model::UnitId>, std::vector<const model::Helper *>> groups;
  std::vector<const model::Import *> unstubbed;
  for (const model::Import &import : program.undefined) {
    const auto stub = std::ranges::find(program.helpers, import.symbol, &model::Helper::symbol);
    if (stub == program.helpers.end())
      unstubbed.push_back(&import);
    else
      groups[{stub->declaredIn, unitOf(program, stub - program.helpers.begin())}].push_back(&*stub);
  }

  if (!unstubbed.empty())
    project.files[kTraps] = writeTraps(unstubbed);
  std::set<std::string> taken;
  for (const auto &[key, stubs] : groups) {
    const auto &[header, unit] = key;
    Requirements needs{.language = program.units[unit].language, .units = {unit}};
    if (!header.empty())
      needs.headers = {header};
    std::vector<std::string> texts;
    for (const model::Helper *stub : stubs) {
      needs.includes.insert(stub->includes.begin(), stub->includes.end());
      texts.push_back(stub->text.ends_with('\n') ? stub->text : stub->text + "\n");
    }
    const std::string stem =
        "stubs/" + plainStem(header.empty() ? program.units[unit].source : header) + "_stubs";
    project.stubs.push_back(
        {claimName(stem, taken) + extensionOf(needs.language), flagsOfTest(program, needs)});
    project.files[project.stubs.back().path] =
        commentLine("Stand-ins for functions that the subject calls and does not define.", needs.language) +
        writePreamble(subject, needs, true) + join(texts, "\n");
  }
}

} // namespace allele::writer
