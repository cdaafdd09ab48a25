// Owns what the search finds, and keeps workers going. It runs no subject code, so nothing that one does is
// lost.
#pragma once

#include "runtime/app/Island.h"
#include "runtime/app/Keeper.h"
#include "runtime/app/Ranker.h"
#include "runtime/app/Relay.h"
#include "runtime/app/Solver.h"
#include "runtime/options/Options.h"

#include <deque>

namespace allele::app {

struct SearchResult {
  /// The best witness of each goal, the nearest miss of each site, and all findings and observations.
  Report all;
  graph::Matrix embeddings;
  sequence::Proofs proofs;
  std::uint64_t executions = 0;
  double seconds = 0;
  std::vector<sequence::Suite::Progress> progress;
};

class Supervisor {
public:
  /// What the workers learn is added to `contracts`, and what they find to the keeper's corpus.
  Supervisor(const model::Program &program, exec::Monitor *monitor, contracts::Contracts &contracts,
             const options::Options &options, search::Settings settings, Keeper &keeper);

  /// Takes in what stored or migrant tests have shown.
  void add(Report report) { take(std::move(report), nullptr); }
  /// Ends early, with what it has, on SIGINT or SIGTERM. Throws std::runtime_error if the subject cannot run.
  void search(os::Rank rank);
  /// In place of a search: lets the solver prove what it can, in a few seconds' worth of steps.
  void prove();
  SearchResult result();

private:
  struct Post {
    Post(const model::Program &program, exec::Monitor *monitor, bool isSandboxed)
        : worker(program, monitor, isSandboxed) {}
    Worker worker;
    std::uint64_t starts = 0;
    std::uint64_t fruitlessStarts = 0;
    Reply pending;
    bool awaitsAdvice = false;
  };

  void start(std::size_t index);
  void attend(std::size_t index);
  void receive(std::size_t index, Report report);
  void reply(Post &post);
  void attendSolver();
  void take(Report report, Post *sender);
  void keep(const sequence::Test &test);
  void takeMigrants(const std::vector<std::string> &entries);
  void noteProgress();
  void collectEmbeddings();
  void showProgress(bool isLast);
  std::uint64_t executions() const;
  double elapsed() const;

  const model::Program &program_;
  exec::Monitor *monitor_;
  contracts::Contracts &contracts_;
  const options::Options &options_;
  search::Settings settings_;
  Keeper &keeper_;
  std::optional<Relay> relay_; // while it searches
  Budget budget_;
  search::Archive archive_;
  Ranker ranker_;
  Solver solver_;
  std::deque<Post> posts_;
  SearchResult result_;
  std::map<model::SiteId, sequence::NearMiss> nearMisses_;
  double shownAt_ = 0;
};

} // namespace allele::app
