#include "runtime/app/Symbolizer.h"

#include "runtime/os/Process.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <sstream>

namespace allele::app {

std::vector<std::optional<SourcePlace>> locateInSubject(const model::Program &program,
                                                        std::span<const Stack> stacks) {
  if (stacks.empty())
    return {};
  std::string addresses;
  for (const Stack &stack : stacks)
    for (const std::uint32_t address : stack)
      addresses += std::to_string(address) + '\n';
  const os::ProcessResult result =
      os::run({.arguments = {ALLELE_LLVM_ROOT "/bin/llvm-symbolizer", "--output-style=JSON",
                             "--no-debuginfod", "--functions=short",
                             "--obj=" + std::filesystem::read_symlink("/proc/self/exe").string()},
               .input = addresses});
  if (!result.succeeded())
    throw std::runtime_error("llvm-symbolizer ended with " + result.describe() + ": " + result.errors);

  std::set<std::string> ownFiles;
  for (const model::Function &function : program.functions)
    ownFiles.insert(function.file);
  std::vector<std::optional<SourcePlace>> places(stacks.size());
  std::istringstream answers(result.output);
  std::size_t index = 0;
  for (std::string answer; std::getline(answers, answer); ++index) {
    std::optional<SourcePlace> &place = places.at(index / Stack().size());
    const nlohmann::json frames = nlohmann::json::parse(answer).value("Symbol", nlohmann::json::array());
    for (const nlohmann::json &frame : frames) {
      const std::string file = std::filesystem::path(frame.value("FileName", "")).lexically_normal();
      if (!place && ownFiles.contains(file) && frame.value("Line", 0) != 0)
        place = {file, frame.at("Line"), frame.value("FunctionName", "")};
    }
  }
  return places;
}

} // namespace allele::app
