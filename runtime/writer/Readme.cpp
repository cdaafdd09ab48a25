#include "runtime/writer/Readme.h"

#include "runtime/writer/Problems.h"
#include "runtime/writer/SourceText.h"
#include "runtime/writer/Title.h"

#include <algorithm>

namespace allele::writer {

std::string writeReadme(const Project &project, const model::Program &program, const sequence::Suite &suite) {
  std::string text =
      "# Generated tests\n\n"
      "Allele wrote these tests. They record what the code does today, right or wrong, so read them\n"
      "before you rely on them. They need CMake, GoogleTest, and GCC or Clang:\n\n"
      "    cmake -B build\n"
      "    cmake --build build\n"
      "    ctest --test-dir build --output-on-failure\n\n"
      "| Path | What it holds |\n|---|---|\n";
  constexpr std::pair<std::string_view, std::string_view> kParts[] = {
      {"api/", "Tests that use only the public interface"},
      {"internal/", "Tests that include a source file, to call what the interface did not reach"},
      {"faults/", "One program for each fault found; its first lines say how to run it"},
      {"stubs/", "Stand-ins for what the code uses and does not define"},
      {"support/", "The code behind the macros and `allele_` functions that the tests use"},
      {"misuses.md", "Calls that fail, but probably break the interface's rules"},
  };
  for (const auto &[path, contents] : kParts) {
    const auto first = project.files.lower_bound(std::string(path));
    if (first != project.files.end() && first->first.starts_with(path))
      text.append("| `").append(path).append("` | ").append(contents).append(" |\n");
  }
  text +=
      "| `rules.txt` | The rules that the tests keep to. Edit it, and the next run follows your version |\n"
      "| `corpus.json` | The tests in Allele's own form. With it, the next run keeps them and their names |\n"
      "| `reach.json` | Which tests run which function, for `allele select` |\n"
      "| `report.json` | Coverage and the other figures of the run |\n";

  if (!suite.faults.empty())
    text += "\n## Faults\n\n";
  for (std::size_t index = 0; index < suite.faults.size(); ++index)
    text += "- " + describeProblem(suite.faults[index]) + ": " +
            markdownCode(project.reproducers[index].sources.front().path) + "\n";

  if (!program.skipped.empty())
    text += "\n## Functions that were skipped\n\n";
  for (const model::Skipped &skipped : program.skipped)
    text += "- " + markdownCode(skipped.name) +
            (skipped.file.empty() ? "" : " at " + markdownCode(placeName(skipped.file, skipped.line))) +
            ": " + replaceAll(asDisplayText(skipped.reason), "<", "\\<") + "\n";
  return text;
}

} // namespace allele::writer
