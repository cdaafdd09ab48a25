#include "runtime/writer/Flags.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::Language;

constexpr int kDefaultStandard = 2017;
/// GoogleTest needs it, and tests are written in it.
constexpr int kOldestStandard = 2014;

Flags parse(const std::vector<std::string> &words) {
  Flags flags;
  for (const std::string &word : words) {
    Flag &flag = flags.emplace_back(word);
    for (const std::string option : {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"})
      if (word.starts_with(option + "/"))
        flag = {option, word.substr(option.size())};
  }
  return flags;
}

/// Clang makes errors of some warnings about old code, which -w alone leaves on. GCC ignores the second flag.
void silence(Flags &flags) {
  flags.insert(flags.end(), {{.option = "-w"}, {.option = "-Wno-everything"}});
}

/// The year of a C++ -std flag, or 0 for any other flag.
int standardOf(const Flag &flag) {
  const std::size_t at = flag.option.find("++");
  if (!flag.option.starts_with("-std=") || at == std::string::npos)
    return 0;
  static const std::map<std::string, int> drafts = {{"98", 1998}, {"0x", 2011}, {"1y", 2014}, {"1z", 2017},
                                                    {"2a", 2020}, {"2b", 2023}, {"2c", 2026}};
  const std::string version = flag.option.substr(at + 2);
  const auto draft = drafts.find(version);
  return draft != drafts.end() ? draft->second : 2000 + std::stoi(version);
}

bool isForCOnly(const Flag &flag) {
  return (flag.option.starts_with("-std=") && standardOf(flag) == 0) || flag.option == "-fgnu89-inline";
}

/// Two flags with the same subject contradict each other unless they are equal.
std::string subjectOf(const Flag &flag) {
  const bool assigns = flag.option.starts_with("-D") || flag.option.starts_with("-std=");
  return assigns ? flag.option.substr(0, flag.option.find('=')) : flag.option + flag.path;
}

} // namespace

std::string mainOf(const model::Program &program, model::UnitId unit) {
  std::size_t count = 0;
  for (const model::Function &function : program.functions) {
    count += function.key.starts_with("main@");
    if (function.key.starts_with("main@") && function.key.substr(5) == program.units[unit].source)
      return "subject_main" + (count > 1 ? "_" + std::to_string(count) : "");
  }
  return "";
}

Flags flagsOfSubject(const model::Program &program, model::UnitId unit) {
  Flags flags = parse(program.units[unit].flags);
  silence(flags);
  if (const std::string name = mainOf(program, unit); !name.empty())
    flags.push_back({.option = "-Dmain=" + name});
  return flags;
}

Flags flagsOfTest(const model::Program &program, const Requirements &needs) {
  Flags flags;
  for (const model::UnitId unit : needs.units) {
    const Flags earlier = flags;
    for (const Flag &flag : parse(program.units[unit].flags)) {
      if (needs.language == Language::Cxx && isForCOnly(flag))
        continue;
      const auto rival = std::ranges::find(earlier, subjectOf(flag), subjectOf);
      if (rival == earlier.end())
        flags.push_back(flag);
      else if (standardOf(flag) > standardOf(*rival))
        flags[rival - earlier.begin()] = flag;
    }
  }
  for (Flag &flag : flags)
    if (standardOf(flag) != 0 && standardOf(flag) < kOldestStandard)
      flag.option = flag.option.substr(0, flag.option.find("++")) + "++14";
  if (model::isSet(needs.home))
    silence(flags);
  else
    flags.insert(flags.end(), {{.option = "-Wno-deprecated-declarations"},
                               {.option = "-Wno-unused-result"},
                               {.option = "-Wno-unused-value"}});
  return flags;
}

Style styleOf(const model::Program &program, const Requirements &needs, bool isReproducer) {
  int standard = kDefaultStandard;
  for (const Flag &flag : flagsOfTest(program, needs))
    standard = standardOf(flag) != 0 ? standardOf(flag) : standard;
  return {.language = needs.language, .hasAsConst = standard >= 2017, .isReproducer = isReproducer};
}

} // namespace allele::writer
