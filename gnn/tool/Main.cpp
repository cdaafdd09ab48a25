// allele-rank: reads a dependency graph and prints an embedding of each vertex. See docs/ranking.md.
#include "gnn/net/Autoencoder.h"
#include "gnn/tool/Trainers.h"
#include "runtime/options/Options.h"
#include "runtime/os/Files.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

using namespace allele;

int main(int argc, char **argv) try {
  std::string path;
  std::uint64_t seed = options::Options().seed;
  options::Ranking ranking = options::Options().ranking;
  unsigned epochs = 0;
  unsigned threads = 1;
  CLI::App command("Embeds the vertices of a dependency graph with a graph autoencoder, and prints JSON.");
  command.add_option("GRAPH", path, "The graph, as `allele rank --graph` writes it")->required();
  options::addSeedOption(command, seed);
  options::addCountOption(command, "--epochs", epochs,
                          "Steps of training (default: 200 for norm, or else 60)");
  options::addRankingOption(command, ranking);
  options::addCountOption(command, "--threads", threads, "Threads for dense products (default: 1)");
  if (const auto status = options::parse(command, argc, argv))
    return *status;

  if (!usesEncoder(ranking))
    throw std::runtime_error("the ranking " + nameOf(ranking) + " has no encoder");

  const model::Graph graph = model::graphFromJson(os::readFile(path));
  net::prepareProcess(threads);
  const bool isPublished = ranking == options::Ranking::Norm;
  if (epochs == 0)
    epochs = isPublished ? 200 : 60;
  const auto train = isPublished ? tool::trainAsPublished : tool::trainMasked;
  std::cout << toJson(train(graph, seed, ranking == options::Ranking::Untrained ? 0 : epochs)) << '\n';
  return options::Done;
} catch (const std::exception &error) {
  std::cerr << "allele: error: " << error.what() << '\n';
  return options::BadInput;
}
