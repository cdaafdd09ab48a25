#include "runtime/writer/BuildScript.h"

#include "runtime/writer/Stubs.h"
#include "runtime/writer/Support.h"

#include <algorithm>

namespace allele::writer {
namespace {

constexpr std::size_t kColumns = 100;

/// For use between double quotes, as one element of a list that allows generator expressions.
std::string escaped(const std::string &text) {
  std::string result;
  for (const char c : replaceAll(text, "$<", "$<1:$><")) {
    if (c == '\\' || c == '"' || c == '$' || c == ';')
      result += '\\';
    result += c;
  }
  return result;
}

std::string argument(const std::string &text) {
  const auto isPlain = [](char c) {
    return isIdentifierCharacter(c) || std::string_view("-+=/.,:").find(c) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, isPlain) ? text : '"' + escaped(text) + '"';
}

/// The arguments are already quoted. They get a line each if one line cannot hold them all.
std::string command(const std::string &name, const std::string &first, const std::vector<std::string> &rest) {
  const std::string line =
      name + "(" + first + (first.empty() || rest.empty() ? "" : " ") + join(rest, " ") + ")";
  return line.size() <= kColumns ? line + "\n" : name + "(" + first + "\n  " + join(rest, "\n  ") + ")\n";
}

class BuildScript {
public:
  BuildScript(const Project &project, const Subject &subject) : project_(project), subject_(subject) {}

  std::string write(const std::vector<std::string> &linkFlags) {
    text_ = "# Written by Allele. It builds with any recent GCC or Clang, and needs only GoogleTest.\n"
            "cmake_minimum_required(VERSION 3.20)\n"
            "project(GeneratedTests LANGUAGES C CXX)\n\n"
            "find_package(GTest REQUIRED)\n"
            "find_package(Threads REQUIRED)\n"
            "enable_testing()\n";
    addSubject(linkFlags);
    for (const Executable &program : project_.programs) {
      addExecutable(program, "", "subject GTest::gtest_main");
      text_ += "add_test(NAME " + program.name + " COMMAND " + program.name + ")\n";
    }
    if (!project_.reproducers.empty())
      text_ += "\n# Each of these shows one fault when it is built with sanitizers.";
    for (const Executable &reproducer : project_.reproducers)
      addExecutable(reproducer, " EXCLUDE_FROM_ALL", "subject");
    addFlags();
    return text_;
  }

private:
  std::string pathArgument(const std::string &option, const std::string &path) const {
    const std::filesystem::path shown = subject_.paths.fromSuite(path);
    if (shown.is_absolute() || option.empty())
      return argument(option + shown.string());
    return '"' + option + "${CMAKE_CURRENT_SOURCE_DIR}/" + escaped(shown.string()) + '"';
  }

  void remember(const std::string &source, const Flags &flags) {
    auto group = std::ranges::find(groups_, flags, &Group::flags);
    if (group == groups_.end())
      group = groups_.insert(group, {.flags = flags});
    group->sources.push_back(source);
  }

  void addSubject(const std::vector<std::string> &linkFlags) {
    const model::Program &program = subject_.program;
    std::vector<std::string> sources;
    for (const model::UnitId unit : program.units.ids()) {
      sources.push_back(pathArgument("", program.units[unit].source));
      remember(sources.back(), flagsOfSubject(program, unit));
    }
    for (const Source &stub : project_.stubs) {
      sources.push_back(stub.path);
      remember(stub.path, stub.flags);
    }
    text_ += "\n# A test that includes one of these sources leaves that member of the library unused.\n" +
             command("add_library", "subject STATIC", sources);
    for (const model::UnitId unit : program.units.ids()) {
      const std::string extension = std::filesystem::path(program.units[unit].source).extension();
      const bool isC = program.units[unit].language == model::Language::C;
      if (isC ? extension != ".c" : extension != ".cpp" && extension != ".cc" && extension != ".cxx")
        text_ += command("set_source_files_properties", sources[model::indexOf(unit)],
                         {"PROPERTIES", "LANGUAGE", isC ? "C" : "CXX"});
    }

    std::vector<std::string> libraries;
    for (const std::string &flag : linkFlags) {
      // CMake would take the operand of a flag for a library's name.
      if (!libraries.empty() && (libraries.back() == "-L" || libraries.back() == "-l"))
        libraries.back() = argument(libraries.back() + flag);
      else
        libraries.push_back(argument(flag));
    }
    libraries.insert(libraries.end(), {"m", "Threads::Threads"});
    if (project_.has(kTraps)) {
      text_ += "# It is linked last, so that any real definition comes first.\n" +
               command("add_library", "undefined STATIC", {kTraps});
      libraries.emplace_back("undefined");
    }
    text_ += command("target_link_libraries", "subject PUBLIC", libraries);
    if (std::ranges::count(program.units, model::Language::Cxx, &model::Unit::language) != 0)
      text_ += "target_compile_definitions(subject PUBLIC _GLIBCXX_ASSERTIONS)\n";
    if (project_.has(kAllocationSupport))
      text_ += "# Tests count allocations, so the compiler must neither merge nor remove any.\n" +
               command("target_compile_options", "subject PUBLIC",
                       {"-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-realloc",
                        "-fno-builtin-free"});
  }

  void addExecutable(const Executable &executable, const std::string &options, const std::string &libraries) {
    std::vector<std::string> sources;
    for (const Source &source : executable.sources) {
      sources.push_back(source.path);
      remember(source.path, source.flags);
    }
    sources.insert(sources.end(), executable.support.begin(), executable.support.end());
    // Nothing refers to a source that only registers itself, so the library alone would leave it out.
    if (!executable.includesSource)
      sources.emplace_back("$<TARGET_OBJECTS:subject>");
    text_ += "\n" + command("add_executable", executable.name + options, sources) +
             command("target_link_libraries", executable.name + " PRIVATE", {libraries});
    if (executable.support.contains(kAllocationSupport))
      text_ += command("target_link_options", executable.name + " PRIVATE",
                       {"LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc"});
  }

  void addFlags() {
    text_ += "\n# The flags that the subject was compiled with when these tests were generated.\n";
    for (const auto &[flags, sources] : groups_) {
      if (flags.empty())
        continue;
      std::vector<std::string> arguments = sources;
      std::vector<std::string> options;
      for (const Flag &flag : flags)
        options.push_back(flag.path.empty() ? argument(flag.option) : pathArgument(flag.option, flag.path));
      arguments.push_back("PROPERTY COMPILE_OPTIONS");
      const bool fits = arguments.back().size() + join(options, " ").size() + 4 <= kColumns;
      arguments.back() += (fits ? " " : "\n    ") + join(options, fits ? " " : "\n    ");
      text_ += command("set_property", "SOURCE", arguments);
    }
  }

  struct Group {
    Flags flags;
    std::vector<std::string> sources;
  };

  const Project &project_;
  const Subject &subject_;
  std::vector<Group> groups_;
  std::string text_;
};

} // namespace

std::string writeBuildScript(const Project &project, const Subject &subject,
                             const std::vector<std::string> &linkFlags) {
  return BuildScript(project, subject).write(linkFlags);
}

} // namespace allele::writer
