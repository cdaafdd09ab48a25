// allele-rank: reads a dependency graph and prints its variables by rank. See docs/ranking.md.
#include "gnn/net/Autoencoder.h"
#include "gnn/tool/NormRanking.h"
#include "runtime/options/Options.h"
#include "runtime/os/Files.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <nlohmann/json.hpp>

#include <malloc.h>

#include <climits>
#include <iostream>

namespace {

using namespace allele;

/// Every epoch allocates the same large tensors. Left alone, malloc would map and fault in each one anew.
void keepFreedMemory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

void print(const tool::NormRanking &ranking) {
  using Json = nlohmann::ordered_json;
  Json variables = Json::array();
  for (const auto &[id, score] : ranking.variables)
    variables.push_back({{"id", id}, {"score", score}});
  std::cout << Json{{"version", 1}, {"losses", ranking.losses}, {"variables", variables}} << '\n';
}

} // namespace

int main(int argc, char **argv) try {
  std::string path;
  std::uint64_t seed = options::Options().seed;
  unsigned epochs = 200;
  unsigned threads = 1;
  CLI::App command("Ranks the variables of a dependency graph with a graph autoencoder, and prints JSON.");
  command.add_option("GRAPH", path, "The graph, as `allele rank --graph` writes it")->required();
  options::addSeedOption(command, seed);
  options::addCountOption(command, "--epochs", epochs, "Steps of training (default: 200)");
  options::addCountOption(command, "--threads", threads, "Threads for dense products (default: 1)");
  if (const auto status = options::parse(command, argc, argv))
    return *status;

  const model::Graph graph = model::graphFromJson(os::readFile(path));
  keepFreedMemory();
  net::setThreadCount(threads);
  print(tool::rankByNorm(graph, seed, epochs));
  return options::Done;
} catch (const std::exception &error) {
  std::cerr << "allele: error: " << error.what() << '\n';
  return options::BadInput;
}
