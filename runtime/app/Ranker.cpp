#include "runtime/app/Ranker.h"

#include "gnn/graph/Training.h"
#include "runtime/app/Tools.h"
#include "runtime/options/Options.h"
#include "runtime/os/Files.h"

#include <iostream>

namespace allele::app {

void Ranker::train(const std::vector<model::Edge> &observations) try {
  if (hasFailed_ || isBusy())
    return;
  const std::filesystem::path tool = findTool("allele-rank");
  if (tool.empty())
    throw std::runtime_error("allele-rank is not where `allele config libs` said");
  // The encoder has no use for names, which are most of the text.
  model::Graph bare{.edges = graph_.edges};
  for (const model::Vertex &vertex : graph_.vertices)
    bare.vertices.add({.kind = vertex.kind});
  bare.edges.insert(bare.edges.end(), observations.begin(), observations.end());
  const std::filesystem::path file = folder_.emplace().path() / "graph.json";
  os::writeFile(file, toJson(bare));
  process_ = os::Process::start(
      {.arguments = {tool, file, "--ranking", nameOf(method_), "--seed", std::to_string(seed_)}});
} catch (const std::exception &error) {
  giveUp(error);
}

std::optional<graph::Matrix> Ranker::collect(std::chrono::duration<double> patience) try {
  const std::optional<os::ProcessResult> result = process_->poll(patience);
  if (!result)
    return std::nullopt;
  process_.reset();
  if (!result->succeeded())
    throw std::runtime_error("allele-rank ended with " + result->describe());
  return graph::trainingFromJson(result->output, graph_.vertices.size()).embeddings;
} catch (const std::exception &error) {
  giveUp(error);
  return std::nullopt;
}

void Ranker::giveUp(const std::exception &error) {
  std::cerr << "allele: warning: going on "
            << (method_ == options::Ranking::Norm ? "with no ranking" : "with the slice alone") << ": "
            << error.what() << '\n';
  hasFailed_ = true;
  process_.reset();
}

} // namespace allele::app
