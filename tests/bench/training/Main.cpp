// Times the published set-up on a generated graph of Hadoop's size, beside the same network written with
// LibTorch's own gather and scatter. Both start from the same weights and see the same examples.
//
// Usage: bench_training [EPOCHS_OF_GATHER_AND_SCATTER]
#include "gnn/net/Autoencoder.h"

#include <ATen/ATen.h>
#include <torch/optim/adam.h>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <set>

namespace {

using namespace allele;
using at::Tensor;
using graph::Pair;

constexpr std::uint32_t kVertices = 244'789;
constexpr std::size_t kLinks = 739'860;
constexpr unsigned kEpochs = 200;

/// Half the links stay among neighbours, as those of a class do. The rest go anywhere, most often to a few
/// hubs.
std::vector<Pair> generateLinks(graph::Random &random) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> unique;
  std::uniform_real_distribution<double> uniform;
  while (unique.size() < kLinks) {
    const std::uint32_t from = random() % kVertices;
    const auto hub = static_cast<std::uint64_t>(kVertices * std::pow(uniform(random), 3));
    const std::uint32_t to = (random() % 2 == 0 ? from + 1 + random() % 16 : hub * 7919) % kVertices;
    if (from != to)
      unique.insert(std::minmax(from, to));
  }
  std::vector<Pair> links;
  links.reserve(kLinks);
  for (const auto &[first, second] : unique)
    links.push_back({first, second});
  return links;
}

Tensor tensorOf(graph::Matrix matrix) {
  return at::from_blob(matrix.values.data(),
                       {static_cast<long>(matrix.rows), static_cast<long>(matrix.columns)}, at::kFloat)
      .clone();
}

/// Two rows: the first vertices, and the second.
Tensor tensorOf(std::vector<Pair> pairs) {
  return at::from_blob(pairs.data(), {static_cast<long>(pairs.size()), 2}, at::kInt)
      .to(at::kLong)
      .t()
      .contiguous();
}

class GatherScatter {
public:
  GatherScatter(const net::Parameters &initial, const graph::Matrix &features, const std::vector<Pair> &links)
      : features_(tensorOf(features)), links_(tensorOf(links)) {
    for (const graph::Matrix &matrix : initial)
      parameters_.push_back(tensorOf(matrix).requires_grad_());
    optimiser_ = std::make_unique<torch::optim::Adam>(parameters_, torch::optim::AdamOptions(0.01));
    const Tensor loops = at::arange(static_cast<long>(kVertices), at::kLong);
    from_ = at::cat({links_[0], links_[1], loops});
    to_ = at::cat({links_[1], links_[0], loops});
    const Tensor degrees = at::bincount(to_).to(at::kFloat);
    weights_ = (degrees.index_select(0, from_) * degrees.index_select(0, to_)).rsqrt().unsqueeze(1);
  }

  double learn(const std::vector<Pair> &gaps) {
    optimiser_->zero_grad();
    const Tensor hidden = (spread(features_.mm(parameters_[0])) + parameters_[1]).relu();
    const Tensor embeddings = spread(hidden.mm(parameters_[2])) + parameters_[3];
    const auto products = [&](const Tensor &pairs) {
      return (embeddings.index_select(0, pairs[0]) * embeddings.index_select(0, pairs[1])).sum(1);
    };
    const Tensor loss =
        at::softplus(-products(links_)).mean() + at::softplus(products(tensorOf(gaps))).mean();
    loss.backward();
    optimiser_->step();
    return loss.item<double>();
  }

private:
  Tensor spread(const Tensor &values) const {
    return at::zeros_like(values).index_add(0, to_, values.index_select(0, from_) * weights_);
  }

  Tensor features_;
  Tensor links_;
  Tensor from_;
  Tensor to_;
  Tensor weights_;
  std::vector<Tensor> parameters_;
  std::unique_ptr<torch::optim::Adam> optimiser_;
};

/// Prints a row of the table, with the loss at the epoch that both reach.
template <class Step>
void measure(const char *name, unsigned epochs, unsigned sharedEpoch, Step step) {
  graph::Random random(2);
  std::vector<double> losses;
  const auto start = std::chrono::steady_clock::now();
  while (losses.size() < epochs)
    losses.push_back(step(random));
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("| %s | %u | %.1f | %.3f | %ld | %.5f | %.5f | %.5f |\n", name, epochs, seconds,
              seconds / epochs, usage.ru_maxrss / 1024, losses.front(), losses[sharedEpoch - 1],
              losses.back());
}

} // namespace

int main(int argc, char **argv) try {
  const unsigned sharedEpoch = std::clamp(argc > 1 ? std::stoi(argv[1]) : 20, 1, int{kEpochs});
  net::prepareProcess(1);
  graph::Random random(1);
  std::vector<model::VertexKind> kinds(kVertices);
  for (model::VertexKind &kind : kinds)
    kind = static_cast<model::VertexKind>(random() % 4);
  const graph::Matrix features = graph::featuresOf(kinds, static_cast<model::VertexKind>(3), random);
  const graph::Input input({kVertices, generateLinks(random)}, features);
  const net::Parameters initial = net::initialParameters(features.columns, random);
  graph::Examples examples = {input.adjacency.links(), {}};

  std::printf("| Version | Epochs | Seconds | An epoch | Peak MB so far | First loss | At epoch %u | Last |\n"
              "|---|---|---|---|---|---|---|---|\n",
              sharedEpoch);
  net::Autoencoder ours(initial);
  measure("Allele", kEpochs, sharedEpoch, [&](graph::Random &draws) {
    examples.gaps = input.adjacency.sampleGaps(kLinks, draws);
    return ours.learn(input, examples);
  });
  GatherScatter plain(initial, features, examples.links);
  measure("Gather and scatter", sharedEpoch, sharedEpoch,
          [&](graph::Random &draws) { return plain.learn(input.adjacency.sampleGaps(kLinks, draws)); });
} catch (const std::exception &error) {
  std::fprintf(stderr, "bench_training: %s\n", error.what());
  return 1;
}
