// Checks the sparse, fused network against the formulas, written densely and in double precision.
#include "gnn/net/Autoencoder.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace allele::net {
namespace {

using graph::Matrix;
using graph::Pair;
using Dense = std::vector<std::vector<double>>;

Dense denseOf(const Matrix &matrix) {
  Dense dense(matrix.rows, std::vector<double>(matrix.columns));
  for (std::size_t row = 0; row < matrix.rows; ++row)
    for (std::size_t column = 0; column < matrix.columns; ++column)
      dense[row][column] = matrix.at(row, column);
  return dense;
}

Dense product(const Dense &left, const Dense &right, const Dense &bias = {}) {
  Dense result(left.size(), bias.empty() ? std::vector<double>(right[0].size()) : bias[0]);
  for (std::size_t row = 0; row < left.size(); ++row)
    for (std::size_t inner = 0; inner < right.size(); ++inner)
      for (std::size_t column = 0; column < right[0].size(); ++column)
        result[row][column] += left[row][inner] * right[inner][column];
  return result;
}

/// A random graph, which may have loops, repeated links and lone vertices, and random parameters.
class RandomNetwork : public testing::TestWithParam<int> {
protected:
  static constexpr std::uint32_t kVertices = 9;

  RandomNetwork() {
    for (Pair &link : links)
      link = {static_cast<std::uint32_t>(random() % kVertices),
              static_cast<std::uint32_t>(random() % kVertices)};
    const graph::Adjacency adjacency(kVertices, links);
    examples = {adjacency.links(), adjacency.sampleGaps(5, random)};
    for (std::size_t index = 0; index < parameters.size(); ++index)
      denseParameters[index] = denseOf(parameters[index]);
  }

  Matrix noise(std::size_t rows, std::size_t columns) {
    Matrix matrix(rows, columns);
    for (float &value : matrix.values)
      value = std::normal_distribution<float>(0, 0.7F)(random);
    return matrix;
  }

  graph::Input input() const { return {{kVertices, links}, features}; }

  Dense denseAdjacency() const {
    Dense matrix(kVertices, std::vector<double>(kVertices));
    for (const auto [first, second] : links)
      matrix[first][second] = matrix[second][first] = 1;
    std::vector<double> degrees(kVertices);
    for (std::size_t row = 0; row < kVertices; ++row) {
      matrix[row][row] = 1;
      degrees[row] = std::accumulate(matrix[row].begin(), matrix[row].end(), 0.0);
    }
    for (std::size_t row = 0; row < kVertices; ++row)
      for (std::size_t column = 0; column < kVertices; ++column)
        matrix[row][column] /= std::sqrt(degrees[row] * degrees[column]);
    return matrix;
  }

  Dense denseEmbeddings() const {
    const auto &[firstWeights, firstBias, secondWeights, secondBias] = denseParameters;
    Dense hidden = product(product(denseAdjacency(), denseOf(features)), firstWeights, firstBias);
    for (std::vector<double> &row : hidden)
      for (double &value : row)
        value = std::max(value, 0.0);
    return product(product(denseAdjacency(), hidden), secondWeights, secondBias);
  }

  double denseLoss() const {
    const Dense z = denseEmbeddings();
    const auto probability = [&z](Pair pair) {
      const std::vector<double> &first = z[pair.first];
      return 1 / (1 + std::exp(-std::inner_product(first.begin(), first.end(), z[pair.second].begin(), 0.0)));
    };
    double loss = 0;
    for (const Pair link : examples.links)
      loss -= std::log(probability(link)) / static_cast<double>(examples.links.size());
    for (const Pair gap : examples.gaps)
      loss -= std::log(1 - probability(gap)) / static_cast<double>(examples.gaps.size());
    return loss;
  }

  double denseSlope(double &parameter) const {
    constexpr double kStep = 1e-6;
    const double kept = std::exchange(parameter, parameter + kStep);
    const double above = denseLoss();
    parameter = kept - kStep;
    const double below = denseLoss();
    parameter = kept;
    return (above - below) / (2 * kStep);
  }

  graph::Random random{static_cast<std::uint64_t>(GetParam())};
  std::vector<Pair> links{12};
  Matrix features = noise(kVertices, 5);
  Parameters parameters = {noise(5, 4), noise(1, 4), noise(4, 3), noise(1, 3)};
  std::array<Dense, 4> denseParameters;
  graph::Examples examples;
};

TEST_P(RandomNetwork, EmbedsAsTheDenseFormulaDoes) {
  const Matrix embeddings = Autoencoder(parameters).embed(input());
  const Dense expected = denseEmbeddings();
  ASSERT_EQ(embeddings.values.size(), kVertices * 3);
  for (std::size_t row = 0; row < embeddings.rows; ++row)
    for (std::size_t column = 0; column < embeddings.columns; ++column)
      EXPECT_NEAR(embeddings.at(row, column), expected[row][column], 1e-5);
}

TEST_P(RandomNetwork, FollowsTheSlopeOfTheDenseLoss) {
  Autoencoder autoencoder(parameters);
  EXPECT_NEAR(autoencoder.learn(input(), examples), denseLoss(), 1e-4);
  const Parameters gradient = autoencoder.gradient();
  for (std::size_t index = 0; index < parameters.size(); ++index)
    for (std::size_t row = 0; row < parameters[index].rows; ++row)
      for (std::size_t column = 0; column < parameters[index].columns; ++column)
        EXPECT_NEAR(gradient[index].at(row, column), denseSlope(denseParameters[index][row][column]), 1e-4);
}

TEST_P(RandomNetwork, SamplesOnlyUnlinkedPairs) {
  const std::vector<Pair> gaps = input().adjacency.sampleGaps(100, random);
  const Dense adjacency = denseAdjacency();
  EXPECT_EQ(gaps.size(), 100);
  for (const auto [first, second] : gaps)
    EXPECT_EQ(adjacency[first][second], 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomNetwork, testing::Range(1, 6));

TEST(ReconstructionLoss, StaysFiniteForHugeScores) {
  const std::array<float, 2> embeddings = {100, -100};
  std::array<float, 2> gradient = {};
  const graph::Examples examples = {.links = {{0, 1}}};
  EXPECT_EQ(examples.loss(embeddings.data(), 1, gradient.data()), 10000);
  EXPECT_EQ(gradient, embeddings);
}

} // namespace
} // namespace allele::net
