#include "runtime/writer/Preamble.h"

#include "runtime/model/Spelling.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Directives.h"
#include "runtime/writer/SourceText.h"

#include <algorithm>
#include <array>

namespace allele::writer {
namespace {

using model::isSet;
using model::Language;

/// Renaming it by a macro would take away its implicit `return 0`.
std::string renameMain(const model::Program &program, model::UnitId unit) {
  const auto main = std::ranges::find_if(program.callables, [&](const model::Callable &callable) {
    return callable.kind == model::CallableKind::Main && callable.unit == unit;
  });
  if (main == program.callables.end())
    return "#define main " + mainOf(program, unit) + "\n";
  std::vector<std::string> parameters;
  for (const model::Slot &parameter : main->parameters)
    parameters.push_back(model::declare(program.types[parameter.type].declarator, ""));
  const std::string signature = "main(" + join(parameters, ", ") + ")";
  return commentLine("The subject's main links under another name.", program.units[unit].language) +
         model::declare(program.types[main->result.type].declarator, signature) + " __asm__(\"" +
         mainOf(program, unit) + "\");\n";
}

/// The source's own macros whose names occur in headers that it does not include.
std::set<std::string> macrosInTheWay(const Subject &subject, const Requirements &needs) {
  std::set<std::string> headers = needs.headers;
  for (const model::Unit &unit : subject.program.units)
    for (const model::Header &header : unit.headers)
      if (headers.contains(header.includedBy) && !subject.program.sees(needs.home, header.path))
        headers.insert(header.path);
  const Words own = macrosDefinedIn(subject.program.units[needs.home].source);
  std::set<std::string> macros;
  for (const std::string &header : headers)
    for (const std::string &name : namesInCode(header))
      if (std::ranges::count(own, name) != 0)
        macros.insert(name);
  return macros;
}

std::string includeSource(const Subject &subject, const Requirements &needs, const Flags &flags,
                          bool isReproducer) {
  const model::Program &program = subject.program;
  std::string text = mainOf(program, needs.home).empty() ? "" : renameMain(program, needs.home);
  const bool isMacro = text.starts_with('#');
  text +=
      subject.paths.includeLine(program.units[needs.home].source, flags) + (isMacro ? "#undef main\n" : "");
  std::set<std::string> macros;
  if (needs.language == Language::Cxx && (!isReproducer || !needs.includes.empty()))
    macros = subject.vocabulary.intrusiveMacros(needs.home);
  macros.merge(macrosInTheWay(subject, needs));
  if (!macros.empty()) {
    text += "\n" + commentLine("The headers below may use these names.", needs.language);
    for (const std::string &macro : macros)
      text += "#undef " + macro + "\n";
  }
  return text;
}

/// A header that no source includes first may rely on what comes before it. Adds the shortest such run.
void addPrerequisites(const model::Program &program, const std::string &header, Requirements &needs) {
  std::optional<std::vector<std::string>> shortest;
  const model::Unit *includer = nullptr;
  for (const model::Unit &unit : program.units) {
    const auto earlier = includesBefore(unit.source, header);
    if (earlier && std::ranges::count(unit.headers, header, &model::Header::path) != 0 &&
        (!shortest || earlier->size() < shortest->size())) {
      shortest = earlier;
      includer = &unit;
    }
  }
  for (const std::string &include : shortest.value_or(std::vector<std::string>())) {
    const auto own = std::ranges::find_if(
        includer->headers, [&](const model::Header &candidate) { return mayName(include, candidate.path); });
    // A header that is meant for C++ too is recent enough to include the standard ones itself.
    if (own == includer->headers.end() && include.starts_with('<') && isPlainC(program, header))
      needs.includes.insert(include);
    else if (own != includer->headers.end() &&
             std::ranges::count(program.types, own->path, &model::LinkedType::header) != 0)
      needs.headers.insert(own->path);
  }
}

/// Some C headers end their extern "C" block before their last functions, or only include one that has such a
/// block. One that brings in real C++ cannot be wrapped, and is trusted.
bool needsCLinkage(const model::Program &program, const std::string &header) {
  if (isPlainC(program, header))
    return true;
  const auto unit = std::ranges::find_if(program.units, [&](const model::Unit &other) {
    return other.language == Language::C &&
           std::ranges::count(other.headers, header, &model::Header::path) != 0;
  });
  if (unit == program.units.end() || !std::filesystem::exists(header))
    return false;
  const std::string text = os::readText(header);
  return text.find(");", text.rfind("__cplusplus") + 1) != std::string::npos &&
         std::ranges::none_of(unit->headers, [](const model::Header &other) {
           const std::string code = std::filesystem::exists(other.path) ? os::readText(other.path) : "";
           return std::ranges::any_of(std::array{"template <", "template<", "\nnamespace "},
                                      [&](const char *sign) { return code.find(sign) != std::string::npos; });
         });
}

/// In the order in which the subject includes them, in case one relies on another.
std::string includeHeaders(const Subject &subject, const Requirements &needs, const Flags &flags) {
  std::set<std::string> pending = needs.headers;
  std::vector<std::string> ordered;
  for (const model::Unit &unit : subject.program.units)
    for (const model::Header &header : unit.headers)
      if (pending.erase(header.path) != 0)
        ordered.push_back(header.path);
  ordered.insert(ordered.end(), pending.begin(), pending.end());

  std::string text;
  for (const std::string &header : ordered) {
    const std::string line = subject.paths.includeLine(header, flags);
    const bool needsLinkage = needs.language == Language::Cxx && needsCLinkage(subject.program, header);
    text += needsLinkage ? "extern \"C\" {\n" + line + "}\n" : line;
  }
  return text;
}

std::string includeStandard(const Requirements &needs, const Flags &flags) {
  std::set<std::string> includes = needs.includes;
  if (needs.language == Language::C) {
    const auto isC89 = [](const Flag &flag) {
      return flag.option.starts_with("-std=") && (flag.option.ends_with("89") || flag.option.ends_with("90"));
    };
    // Old code declares malloc in its own way, and may call free without a declaration.
    const bool isOldSource = isSet(needs.home) && std::ranges::any_of(flags, isC89);
    if (isOldSource && includes.erase("<stdlib.h>") != 0)
      includes.insert("<stddef.h>");
  }
  std::string text;
  for (const std::string &include : includes)
    text += "#include " + include + "\n";
  return text;
}

std::string includeSupport(const Requirements &needs, bool isReproducer) {
  std::string text;
  if (!isReproducer && needs.language == Language::C)
    text += "#include \"../support/c_test.h\"\n";
  if (needs.usesEnvironment || (isReproducer && needs.isIsolated))
    text += "#include \"../support/environment.h\"\n";
  if (!isReproducer && needs.isIsolated)
    text += "#include \"../support/isolation.h\"\n";
  return text;
}

} // namespace

std::string writePreamble(const Subject &subject, const Requirements &spelled, bool isReproducer) {
  Requirements needs = spelled;
  // The support header has NULL, NAN and INFINITY.
  if (needs.language == Language::C && !isReproducer) {
    needs.includes.erase("<math.h>");
    if (needs.helpers.empty())
      needs.includes.erase("<stddef.h>");
  }
  if (!isSet(needs.home))
    for (const std::string &header : spelled.headers)
      addPrerequisites(subject.program, header, needs);
  const Flags flags = flagsOfTest(subject.program, needs);
  // The source comes first, so that no header changes its meaning.
  std::vector<std::string> blocks = {
      isSet(needs.home) ? includeSource(subject, needs, flags, isReproducer) : "",
      includeStandard(needs, flags),
      !isReproducer && needs.language == Language::Cxx ? "#include <gtest/gtest.h>\n" : "",
      includeHeaders(subject, needs, flags),
      includeSupport(needs, isReproducer),
  };
  for (const std::uint32_t index : needs.helpers) {
    const model::Helper &helper = subject.program.helpers[index];
    const std::string &text = helper.symbol.empty() ? helper.text : helper.declaration;
    blocks.push_back(text.ends_with('\n') ? text : text + "\n");
  }
  std::erase(blocks, "");
  return join(blocks, "\n") + (blocks.empty() ? "" : "\n");
}

} // namespace allele::writer
