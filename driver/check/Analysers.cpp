#include "driver/check/Analysers.h"

#include "driver/check/Sarif.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace allele::check {
namespace {

namespace fs = std::filesystem;

/// Beside those that are on by default.
constexpr const char *kCheckers = "security.ArrayBound,security.insecureAPI.strcpy,security.insecureAPI.rand,"
                                  "security.FloatLoopCounter,optin.taint,alpha.unix.cstring.OutOfBounds";
/// For a project with no .clang-tidy. Those that are left out fire on most functions of sound code.
constexpr const char *kChecks =
    "bugprone-*,-bugprone-easily-swappable-parameters,-bugprone-reserved-identifier,-bugprone-narrowing-"
    "conversions,"
    "-bugprone-implicit-widening-of-multiplication-result,-bugprone-multi-level-implicit-pointer-conversion,"
    "-bugprone-assignment-in-if-condition,misc-redundant-expression,misc-no-recursion,cert-err33-c,"
    "cppcoreguidelines-avoid-goto,cppcoreguidelines-virtual-class-destructor,readability-misleading-"
    "indentation,"
    "readability-function-cognitive-complexity,readability-inconsistent-declaration-parameter-name";

bool hasTidySettings(fs::path folder) {
  while (!fs::exists(folder / ".clang-tidy") && folder.has_relative_path())
    folder = folder.parent_path();
  return fs::exists(folder / ".clang-tidy");
}

os::Command tidyCommand(const project::Source &source) {
  os::Command command = source.compilation({});
  std::vector<std::string> &words = command.arguments;
  std::erase(words, source.compiled.string());
  words[0] = "--";
  words.insert(words.begin(),
               {project::llvmTool("clang-tidy", "clang-tidy-22"), source.compiled, "--quiet",
                "--use-color=false", "--header-filter=.*", "--warnings-as-errors=-*",
                std::string("--checks=") + (hasTidySettings(source.path.parent_path()) ? "" : kChecks) +
                    ",-clang-analyzer-*,-clang-diagnostic-*"});
  command.output = os::Output::Capture;
  return command;
}

void addTidyFindings(llvm::StringRef output, const fs::path &folder, std::vector<Finding> &findings) {
  const llvm::Regex warning(R"(^([^ ].*):([0-9]+):[0-9]+: warning: (.*) \[([A-Za-z0-9.-]+)[^ ]*\]$)");
  for (const llvm::StringRef line : split(output, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts; warning.match(line, &parts))
      findings.push_back({.tool = "clang-tidy",
                          .rule = parts[4].str(),
                          .report = {{(folder / parts[1].str()).lexically_normal(),
                                      static_cast<std::uint32_t>(std::stoul(parts[2].str()))},
                                     parts[3].str()}});
}

} // namespace

std::vector<Finding> analyse(const project::Subject &subject, const fs::path &work, unsigned jobs) {
  const auto logOf = [&](std::size_t source) { return work / (std::to_string(source) + ".sarif"); };
  std::vector<os::Command> commands;
  for (const auto [index, source] : llvm::enumerate(subject.sources)) {
    commands.push_back(
        source.compilation({"--analyze", "-Xclang", "-analyzer-output=sarif", "-Xclang",
                            std::string("-analyzer-checker=") + kCheckers, "-o", logOf(index)}));
    if (source.isHeader)
      commands.back().arguments.insert(commands.back().arguments.end(),
                                       {"-Xclang", "-analyzer-opt-analyze-headers"});
    commands.push_back(tidyCommand(source));
  }
  const std::vector<os::ProcessResult> results = project::runAll(commands, jobs);
  std::vector<Finding> findings;
  for (const auto [index, source] : llvm::enumerate(subject.sources)) {
    if (results[2 * index].succeeded() && fs::exists(logOf(index)))
      std::ranges::move(readSarif(logOf(index)), std::back_inserter(findings));
    addTidyFindings(results[2 * index + 1].output, fs::absolute(source.folder.empty() ? "." : source.folder),
                    findings);
  }
  return findings;
}

} // namespace allele::check
