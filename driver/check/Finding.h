// What a static analyser has reported, and what kind of defect that is.
#pragma once

#include "runtime/model/Suspicion.h"

#include <optional>

namespace allele::check {

enum class Category : std::uint8_t { Fault, Security, Questionable, Rule };
/// In the order of the enumeration.
constexpr std::array<std::string_view, 4> kCategoryNames = {"fault", "security", "questionable", "rule"};

struct Step {
  model::SourceLine place;
  std::string message;
};

struct Finding {
  std::string tool;
  std::string rule;
  Step report;
  std::vector<Step> path;
  std::vector<unsigned> weaknesses; // its numbers in MITRE's CWE
};

Category categoryOf(const Finding &finding);
/// Nothing unless it is a fault or about security.
std::optional<model::Suspicion> suspicionOf(const Finding &finding);

} // namespace allele::check
