#include "runtime/app/Symbolizer.h"

#include "runtime/os/Process.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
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
      os::run({.arguments = {std::filesystem::path(ALLELE_LLVM_ROOT) / "bin/llvm-symbolizer",
                             "--output-style=JSON", "--no-debuginfod", "--functions=none",
                             "--obj=" + std::filesystem::read_symlink("/proc/self/exe").string()},
               .input = addresses});
  if (!result.succeeded())
    throw std::runtime_error("llvm-symbolizer ended with " + result.describe() + ": " + result.errors);

  std::map<std::pair<std::string, std::uint32_t>, const model::Function *, std::greater<>> functions;
  for (const model::Function &function : program.functions)
    functions.try_emplace({function.file, function.line}, &function);
  std::vector<std::optional<SourcePlace>> places(stacks.size());
  std::istringstream answers(result.output);
  std::size_t index = 0;
  for (std::string answer; std::getline(answers, answer); ++index) {
    std::optional<SourcePlace> &place = places.at(index / Stack().size());
    const nlohmann::json frames = nlohmann::json::parse(answer).value("Symbol", nlohmann::json::array());
    for (const nlohmann::json &frame : frames) {
      const std::string file = std::filesystem::path(frame.value("FileName", "")).lexically_normal();
      const std::uint32_t line = frame.value("Line", 0);
      const auto enclosing = functions.lower_bound(std::pair(file, line));
      if (!place && enclosing != functions.end() && enclosing->first.first == file)
        place = {file, line, enclosing->second->name};
    }
  }
  return places;
}

} // namespace allele::app
