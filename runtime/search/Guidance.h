// Turns a goal's ranked variables into mutations, and tells the ranking what came of each change.
#pragma once

#include "gnn/graph/Ranking.h"
#include "runtime/search/Mutator.h"

#include <unordered_map>

namespace allele::search {

class Guidance {
public:
  Guidance(const model::Program &program, const Levers &levers, graph::Ranking &ranking, Mutator &mutator,
           Random &random)
      : program_(program), levers_(levers), ranking_(ranking), mutator_(mutator), random_(random) {}

  /// `goal` may be unset. `comparison` is how the mutator's parent last evaluated it, if it did; it must stay
  /// valid until the next aim.
  void aimAt(model::VertexId goal, const sequence::Comparison *comparison,
             std::span<const std::int64_t> openCases);
  /// For Seeds::setAimedWords; valid until the next aim.
  std::span<const std::string_view> words() const { return words_; }
  bool isAimed() const { return aimed_ && !aimed_->causes.empty(); }
  /// A goal's levers are few, and soon tried. So the longer that steering fails, the less often it is chosen.
  bool wantsTurn();
  /// To be called, while it has no aim, when the ranking has new embeddings.
  void forgetRanks();

  /// Draws a variable, and changes an argument that sets it, or inserts a call that does.
  bool steer(sequence::Test &test);
  /// Whether the mutator's last change, made alone, moved the distance of the goal.
  void observe(bool wasSteered, bool hasMoved);

private:
  struct Ranks {
    std::vector<graph::Scored> causes;
    std::vector<std::string_view> words;
    std::uint32_t aims = 0; // since the last embeddings
    std::uint32_t steers = 0;
  };

  const std::vector<graph::Scored> &leversOf(model::VertexId variable);
  sequence::NodeId findHolder(const sequence::Test &test, const Lever &lever);
  bool pull(sequence::Test &test, const Lever &lever);
  void giveText(sequence::Test &test, sequence::NodeId value, std::string_view text) const;
  void giveOperand(sequence::Test &test, sequence::NodeId value);

  const model::Program &program_;
  const Levers &levers_;
  graph::Ranking &ranking_;
  Mutator &mutator_;
  Random &random_;
  std::unordered_map<model::VertexId, Ranks> byGoal_;
  std::unordered_map<model::VertexId, std::vector<graph::Scored>> byVariable_;

  model::VertexId goal_ = model::kNo<model::VertexId>;
  Ranks *aimed_ = nullptr;
  const sequence::Comparison *comparison_ = nullptr;
  std::span<const std::int64_t> openCases_;
  std::span<const std::string_view> words_;
  model::VertexId steered_ = model::kNo<model::VertexId>;
};

} // namespace allele::search
