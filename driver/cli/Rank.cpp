#include "driver/cli/Commands.h"
#include "driver/project/Errors.h"
#include "driver/project/Generator.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "gnn/graph/Drawing.h"
#include "gnn/graph/Setters.h"
#include "gnn/graph/Training.h"
#include "runtime/model/Spelling.h"
#include "runtime/os/Files.h"
#include "runtime/os/TemporaryFolder.h"

#include <fmt/format.h>

namespace allele::cli {
namespace {

using model::VertexId;
using model::VertexKind;

std::string outputOf(std::vector<std::string> arguments, std::string input = "") {
  const os::Command command = {.arguments = std::move(arguments), .input = std::move(input)};
  os::ProcessResult result = project::run(command);
  if (!result.succeeded())
    throw std::runtime_error(
        fmt::format("{} failed with {}:\n{}", command.arguments.front(), result.describe(), result.errors));
  return std::move(result.output);
}

/// Leaves FILE in the list, once, for FILE:LINE.
std::optional<Place> takePlace(std::vector<std::string> &files) {
  for (auto word = files.begin(); word != files.end(); ++word) {
    std::optional<Place> place = placeIn(*word);
    if (!place || std::filesystem::exists(*word))
      continue;
    files.erase(word);
    if (std::ranges::count(files, place->file) == 0)
      files.push_back(place->file);
    return place;
  }
  return std::nullopt;
}

std::vector<VertexId> conditionsAt(const model::Graph &graph, const std::optional<Place> &place) {
  std::vector<VertexId> conditions;
  std::error_code error;
  for (const VertexId id : graph.vertices.ids())
    if (const model::Vertex &vertex = graph.vertices[id];
        vertex.kind == VertexKind::Condition &&
        (!place ||
         (vertex.line == place->line && std::filesystem::equivalent(vertex.file, place->file, error))))
      conditions.push_back(id);
  if (place && conditions.empty())
    throw project::InputError(fmt::format("no condition starts at {}:{}", place->file, place->line));
  return conditions;
}

void keepDrawings(const model::Graph &graph, const RankOptions &options) {
  std::vector<VertexId> around;
  for (const VertexId id : graph.vertices.ids())
    if (const model::Vertex &vertex = graph.vertices[id];
        vertex.isVariable() && ("::" + vertex.name).ends_with("::" + options.around))
      around.push_back(id);
  if (!options.around.empty() && around.empty())
    throw project::InputError("--around: the code has no variable '" + options.around + "'");
  if (options.dot.empty() && options.svg.empty())
    return;
  const std::string dot = around.empty() ? graph::toDot(graph) : graph::toDot(graph, around);
  if (!options.dot.empty())
    os::writeFile(options.dot, dot);
  if (!options.svg.empty())
    os::writeFile(options.svg, outputOf({"dot", "-Tsvg"}, dot));
}

void printVariables(const model::Graph &graph, graph::Ranking &ranking,
                    std::span<const graph::Scored> variables) {
  std::vector<std::string> declarations;
  std::size_t nameWidth = 8;
  std::size_t placeWidth = 11;
  for (const graph::Scored &variable : variables) {
    const model::Vertex &vertex = graph.vertices[variable.vertex];
    declarations.push_back(
        vertex.file.empty() ? "-" : fmt::format("{}:{}", project::shownPath(vertex.file), vertex.line));
    nameWidth = std::max(nameWidth, vertex.name.size());
    placeWidth = std::max(placeWidth, declarations.back().size());
  }
  fmt::print("rank   share  {:{}}  {:{}}  set by\n", "variable", nameWidth, "declared at", placeWidth);
  for (std::size_t place = 0; place < variables.size(); ++place) {
    const std::vector<std::string> setters = listSetters(graph, ranking, variables[place].vertex);
    fmt::print("{:4}  {:5.1f}%  {:{}}  {:{}}  {}\n", place + 1, 100 * variables[place].score,
               graph.vertices[variables[place].vertex].name, nameWidth, declarations[place], placeWidth,
               setters.empty() ? "-" : model::join(setters));
  }
}

} // namespace

int rank(Request request) {
  const RankOptions &options = request.rank;
  const options::Ranking method = request.options.ranking;
  if (method == options::Ranking::Uniform)
    throw project::InputError("--ranking uniform puts no variable before another");
  const std::optional<Place> place = takePlace(request.files);
  project::Subject subject = subjectOf(request);
  const os::TemporaryFolder work;
  for (const auto &[path, contents] : project::giveHeadersSources(subject, work.path()))
    os::writeFile(work.path() / path, contents);
  const std::string graphFile = work.path() / "graph.json";
  outputOf(
      {project::buildGenerator(subject, work.path(), os::usableCoreCount()).program, "--graph", graphFile});
  warnOfLeftOut(subject);
  const std::string graphText = os::readFile(graphFile);
  if (!options.graph.empty())
    os::writeFile(options.graph, graphText);
  const model::Graph graph = model::graphFromJson(graphText);
  const std::vector<VertexId> goals = conditionsAt(graph, place);
  keepDrawings(graph, options);

  graph::Ranking ranking(graph, method);
  graph::Training training;
  if (usesEncoder(method)) {
    training =
        graph::trainingFromJson(outputOf({project::rankerPath(), graphFile, "--ranking", nameOf(method),
                                          "--seed", std::to_string(request.options.seed)}),
                                graph.vertices.size());
    ranking.setEmbeddings(std::move(training.embeddings));
  }
  const std::vector<graph::Scored> variables = ranking.causesOf(goals);
  if (variables.empty())
    fmt::print("no variable bears on the code's conditions\n");
  else
    printVariables(graph, ranking,
                   std::span(variables).first(std::min<std::size_t>(options.top, variables.size())));
  fmt::print("{} nodes, {} edges", graph.vertices.size(), graph.edges.size());
  if (const std::vector<double> &losses = training.losses; !losses.empty())
    fmt::print("; loss {:.3f} -> {:.3f} in {} epochs", losses.front(), losses.back(), losses.size());
  fmt::print("\n");
  return options::Done;
}

} // namespace allele::cli
