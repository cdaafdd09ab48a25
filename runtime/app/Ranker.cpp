#include "runtime/app/Ranker.h"

#include "runtime/os/Files.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <dlfcn.h>
#include <iostream>

namespace allele::app {
namespace {

/// `allele config libs` puts the ranker's folder on the binary's library search path.
std::filesystem::path findRanker() {
  void *self = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size;
  dlinfo(self, RTLD_DI_SERINFOSIZE, &size);
  std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
  dlinfo(self, RTLD_DI_SERINFO, storage.data());
  for (const Dl_serpath &folder : std::span(+storage[0].dls_serpath, size.dls_cnt))
    if (std::filesystem::path path = std::filesystem::path(folder.dls_name) / "allele-rank";
        std::filesystem::exists(path))
      return path;
  throw std::runtime_error("allele-rank is not where `allele config libs` said");
}

} // namespace

const std::optional<std::vector<model::VertexId>> &Ranker::ask(std::chrono::duration<double> patience) {
  try {
    if (!ranking_)
      advance(patience);
  } catch (const std::exception &error) {
    std::cerr << "allele: warning: searching without a ranking: " << error.what() << '\n';
    ranking_.emplace();
  }
  return ranking_;
}

void Ranker::advance(std::chrono::duration<double> patience) {
  if (std::ranges::count_if(graph_.vertices, &model::Vertex::isVariable) < 2) {
    ranking_.emplace();
    return;
  }
  if (!process_) {
    const std::filesystem::path file = folder_.emplace().path() / "graph.json";
    os::writeFile(file, toJson(graph_));
    process_ = os::Process::start({.arguments = {findRanker(), file, "--seed", std::to_string(seed_)}});
  }
  const std::optional<os::ProcessResult> result = process_->poll(patience);
  if (!result)
    return;
  if (!result->succeeded())
    throw std::runtime_error("allele-rank ended with " + result->describe());
  const nlohmann::json answer = nlohmann::json::parse(result->output);
  std::vector<model::VertexId> ranking;
  for (const nlohmann::json &variable : answer.at("variables"))
    ranking.push_back(static_cast<model::VertexId>(variable.at("id").get<std::uint32_t>()));
  ranking_ = std::move(ranking);
}

} // namespace allele::app
