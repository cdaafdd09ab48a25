#include "gnn/graph/Training.h"

#include <nlohmann/json.hpp>

namespace allele::graph {
namespace {

/// As doubles, the same numbers would take twice the digits.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

} // namespace

std::string toJson(const Training &training) {
  return Json{{"version", 1},
              {"losses", training.losses},
              {"width", training.embeddings.columns},
              {"embeddings", training.embeddings.values}}
      .dump();
}

Training trainingFromJson(std::string_view text, std::size_t vertexCount) {
  const Json document = Json::parse(text);
  Training training{.losses = document.at("losses"), .embeddings = {vertexCount, document.at("width")}};
  if (document.at("embeddings").size() != training.embeddings.values.size())
    throw std::runtime_error("the embeddings do not fit the graph");
  document.at("embeddings").get_to(training.embeddings.values);
  return training;
}

} // namespace allele::graph
