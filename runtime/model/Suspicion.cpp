#include "runtime/model/Suspicion.h"

#include <nlohmann/json.hpp>

namespace allele::model {

// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspicion, group, check, place, path, nullable)
// NOLINTEND(readability-identifier-naming)

std::string toJson(const std::vector<Suspicion> &suspicions) {
  return nlohmann::json(suspicions).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<Suspicion> suspicionsFromJson(std::string_view text) {
  return nlohmann::json::parse(text);
}

} // namespace allele::model
