#include "gnn/net/Autoencoder.h"

#include "gnn/graph/Width.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/optim/adam.h>

#include <malloc.h>

#include <climits>
#include <cmath>

extern "C" void openblas_set_num_threads(int count); // NOLINT(readability-identifier-naming)

namespace allele::net {
namespace {

using at::Tensor;
using graph::kEmbeddingWidth;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr std::size_t kHiddenWidth = 32;
constexpr double kLearningRate = 0.01;

/// Shares the matrix's memory, and must not be written to.
Tensor viewOf(const graph::Matrix &matrix) {
  return at::from_blob(const_cast<float *>(matrix.values.data()),
                       {static_cast<std::int64_t>(matrix.rows), static_cast<std::int64_t>(matrix.columns)},
                       at::kFloat);
}

graph::Matrix copyOf(const Tensor &tensor) {
  graph::Matrix matrix(tensor.size(0), tensor.size(1));
  std::copy_n(tensor.contiguous().data_ptr<float>(), matrix.values.size(), matrix.values.begin());
  return matrix;
}

/// Â × values. Gathering and scattering would copy a row for each edge, forwards and backwards.
struct Propagation : torch::autograd::Function<Propagation> {
  /// The adjacency must live until the backward pass has run.
  static Tensor forward(AutogradContext *context, const Tensor &values, const graph::Adjacency *adjacency) {
    context->saved_data["adjacency"] = reinterpret_cast<std::int64_t>(adjacency);
    return product(*adjacency, values);
  }

  /// Â is its own transpose.
  static variable_list backward(AutogradContext *context, const variable_list &gradients) {
    const auto *adjacency =
        reinterpret_cast<const graph::Adjacency *>(context->saved_data["adjacency"].toInt());
    return {product(*adjacency, gradients[0]), Tensor()};
  }

  static Tensor product(const graph::Adjacency &adjacency, const Tensor &values) {
    Tensor result = at::empty(values.sizes(), at::kFloat);
    adjacency.multiply(values.contiguous().data_ptr<float>(), values.size(1), result.data_ptr<float>());
    return result;
  }
};

/// The decoder and its cross-entropy as one operation, whose gradient is ready after the forward pass.
struct ReconstructionLoss : torch::autograd::Function<ReconstructionLoss> {
  static Tensor forward(AutogradContext *context, const Tensor &embeddings, const graph::Examples *examples) {
    const Tensor gradient = at::zeros(embeddings.sizes(), at::kFloat);
    const double loss = examples->loss(embeddings.contiguous().data_ptr<float>(), embeddings.size(1),
                                       gradient.data_ptr<float>());
    context->saved_data["gradient"] = gradient;
    return at::scalar_tensor(loss, at::kFloat);
  }

  static variable_list backward(AutogradContext *context, const variable_list &gradients) {
    return {context->saved_data["gradient"].toTensor() * gradients[0], Tensor()};
  }
};

graph::Matrix glorot(std::size_t inputs, std::size_t outputs, graph::Random &random) {
  const float bound = std::sqrt(6.0F / static_cast<float>(inputs + outputs));
  std::uniform_real_distribution<float> uniform(-bound, bound);
  graph::Matrix weights(inputs, outputs);
  for (float &weight : weights.values)
    weight = uniform(random);
  return weights;
}

std::vector<Tensor> trainableCopies(const Parameters &parameters) {
  std::vector<Tensor> tensors;
  for (const graph::Matrix &matrix : parameters)
    tensors.push_back(viewOf(matrix).clone().requires_grad_());
  return tensors;
}

} // namespace

Parameters initialParameters(std::size_t featureCount, graph::Random &random) {
  return {glorot(featureCount, kHiddenWidth, random), graph::Matrix(1, kHiddenWidth),
          glorot(kHiddenWidth, kEmbeddingWidth, random), graph::Matrix(1, kEmbeddingWidth)};
}

void prepareProcess(unsigned threads) {
  at::set_num_threads(static_cast<int>(threads));
  openblas_set_num_threads(static_cast<int>(threads));
  // Every epoch allocates the same large tensors. Left alone, malloc would map and fault in each one anew.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

struct Autoencoder::State {
  explicit State(const Parameters &initial)
      : parameters(trainableCopies(initial)),
        optimiser(parameters, torch::optim::AdamOptions(kLearningRate)) {}

  Tensor encode(const graph::Input &input) const {
    const Tensor hidden = at::addmm(parameters[1], viewOf(input.spreadFeatures), parameters[0]).relu_();
    // Narrowing before spreading halves the sparse product.
    return Propagation::apply(hidden.mm(parameters[2]), &input.adjacency) + parameters[3];
  }

  std::vector<Tensor> parameters;
  torch::optim::Adam optimiser;
};

Autoencoder::Autoencoder(const Parameters &parameters) : state_(std::make_unique<State>(parameters)) {}

Autoencoder::~Autoencoder() = default;

double Autoencoder::learn(const graph::Input &input, const graph::Examples &examples) {
  state_->optimiser.zero_grad();
  const Tensor loss = ReconstructionLoss::apply(state_->encode(input), &examples);
  loss.backward();
  state_->optimiser.step();
  return loss.item<double>();
}

Parameters Autoencoder::gradient() const {
  Parameters gradient;
  for (std::size_t index = 0; index < gradient.size(); ++index)
    gradient[index] = copyOf(state_->parameters[index].grad());
  return gradient;
}

graph::Matrix Autoencoder::embed(const graph::Input &input) const {
  const at::NoGradGuard inference;
  return copyOf(state_->encode(input));
}

} // namespace allele::net
