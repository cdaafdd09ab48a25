#include "driver/cli/Commands.h"
#include "driver/project/Generator.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "runtime/model/Graph.h"
#include "runtime/os/Files.h"
#include "runtime/os/TemporaryFolder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace allele::cli {
namespace {

std::string outputOf(std::vector<std::string> arguments) {
  const os::Command command = {.arguments = std::move(arguments)};
  os::ProcessResult result = project::run(command);
  if (!result.succeeded())
    throw std::runtime_error(
        fmt::format("{} failed with {}:\n{}", command.arguments.front(), result.describe(), result.errors));
  return std::move(result.output);
}

void printVariables(const model::Graph &graph, const nlohmann::json &variables, std::size_t count) {
  const auto vertexAt = [&](std::size_t place) -> const model::Vertex & {
    return graph.vertices[variables[place].at("id")];
  };
  std::size_t width = 8;
  for (std::size_t place = 0; place < count; ++place)
    width = std::max(width, vertexAt(place).name.size());
  fmt::print("rank  score  {:{}}  declared at\n", "variable", width);
  for (std::size_t place = 0; place < count; ++place) {
    const model::Vertex &vertex = vertexAt(place);
    const std::string declaration =
        vertex.file.empty() ? "-" : fmt::format("{}:{}", project::shownPath(vertex.file), vertex.line);
    fmt::print("{:4}  {:5.3f}  {:{}}  {}\n", place + 1, variables[place].at("score").get<double>(),
               vertex.name, width, declaration);
  }
}

} // namespace

int rank(const SubjectWords &words, const RankOptions &options) {
  project::Subject subject = project::describeSubject(words.files, words.flags);
  const os::TemporaryFolder work;
  for (const auto &[path, contents] : project::giveHeadersSources(subject, work.path()))
    os::writeFile(work.path() / path, contents);
  const std::string graphFile = work.path() / "graph.json";
  outputOf({project::buildGenerator(subject, work.path(), os::usableCoreCount()), "--graph", graphFile});
  const std::string graphText = os::readFile(graphFile);
  if (!options.graph.empty())
    os::writeFile(options.graph, graphText);

  const model::Graph graph = model::graphFromJson(graphText);
  const auto ranking = nlohmann::json::parse(
      outputOf({project::rankerPath(), graphFile, "--seed", std::to_string(options.seed)}));
  const nlohmann::json &variables = ranking.at("variables");
  if (variables.empty())
    fmt::print("the code has no field or global to rank\n");
  else
    printVariables(graph, variables,
                   options.top == 0 ? variables.size()
                                    : std::min<std::size_t>(options.top, variables.size()));
  fmt::print("{} nodes, {} edges", graph.vertices.size(), graph.edges.size());
  if (const std::vector<double> losses = ranking.at("losses"); !losses.empty())
    fmt::print("; loss {:.3f} -> {:.3f} in {} epochs", losses.front(), losses.back(), losses.size());
  fmt::print("\n");
  return options::Done;
}

} // namespace allele::cli
