#include "driver/verify/Coverage.h"

#include <nlohmann/json.hpp>

#include <array>
#include <set>

namespace allele::verify {
namespace {

using Json = nlohmann::json;

// llvm-cov exports a branch as an array.
enum BranchField : std::uint8_t {
  StartLine,
  StartColumn,
  EndLine,
  EndColumn,
  TrueCount,
  FalseCount,
  Expansion
};

/// A function's line and column.
using Place = std::array<std::uint64_t, 2>;
/// Within a function: the macro expansion, the four coordinates, and the side.
using Outcome = std::array<std::uint64_t, 6>;

} // namespace

std::map<std::filesystem::path, Coverage> readCoverage(std::string_view exported) {
  const Json document = Json::parse(exported);
  const Json &data = document.at("data").at(0);

  std::map<std::filesystem::path, std::map<Place, std::set<Outcome>>> reached;
  for (const Json &function : data.at("functions")) {
    if (function.at("count") == 0)
      continue;
    const auto file = std::filesystem::weakly_canonical(function.at("filenames").at(0).get<std::string>());
    const Json &body = function.at("regions").at(0);
    std::set<Outcome> &outcomes = reached[file][{body.at(StartLine), body.at(StartColumn)}];
    for (const Json &branch : function.at("branches"))
      for (const BranchField side : {TrueCount, FalseCount})
        if (branch.at(side) != 0)
          outcomes.insert({branch.at(Expansion), branch.at(StartLine), branch.at(StartColumn),
                           branch.at(EndLine), branch.at(EndColumn), side});
  }

  std::map<std::filesystem::path, Coverage> coverage;
  for (const auto &[file, functions] : reached)
    for (const auto &[place, outcomes] : functions)
      coverage[file].branches += outcomes.size();
  for (const Json &file : data.at("files"))
    coverage[std::filesystem::weakly_canonical(file.at("filename").get<std::string>())].conditions +=
        file.at("summary").at("mcdc").at("covered").get<std::uint64_t>();
  return coverage;
}

} // namespace allele::verify
