// The graph autoencoder of Kipf and Welling ("Variational Graph Auto-Encoders", 2016), in its plain form:
//   Z = Â relu(Â X W1 + b1) W2 + b2, and a link between i and j has the probability σ(zi·zj).
#pragma once

#include "gnn/graph/Examples.h"
#include "gnn/graph/Input.h"

#include <array>
#include <memory>

namespace allele::net {

/// W1, b1, W2 and b2.
using Parameters = std::array<graph::Matrix, 4>;

/// Glorot's uniform weights, and zero biases.
Parameters initialParameters(std::size_t featureCount, graph::Random &random);

/// Tunes malloc, LibTorch and its BLAS for training. One thread gives the same bits in every run.
void prepareProcess(unsigned threads);

/// Each call takes its own graph and examples, so a caller may hide edges or add some between steps.
class Autoencoder {
public:
  explicit Autoencoder(const Parameters &parameters);
  ~Autoencoder();

  /// One step of Adam. Gives the loss before the step.
  double learn(const graph::Input &input, const graph::Examples &examples);
  /// The gradient that the last step followed.
  Parameters gradient() const;
  /// A row per vertex.
  graph::Matrix embed(const graph::Input &input) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace allele::net
