// Owns what the search finds, and keeps workers going. It runs no subject code, so nothing that one does is
// lost.
#pragma once

#include "runtime/app/Island.h"
#include "runtime/app/Ranker.h"
#include "runtime/options/Options.h"

#include <deque>

namespace allele::app {

struct SearchResult {
  std::vector<sequence::Witness> witnesses;
  std::vector<contracts::Finding> findings;
  std::uint64_t executions = 0;
  double seconds = 0;
  std::vector<sequence::Suite::Progress> progress;
};

class Supervisor {
public:
  /// What the workers learn is added to `contracts`.
  Supervisor(const model::Program &program, contracts::Contracts &contracts, const options::Options &options,
             search::Settings settings);

  /// Ends early, with what it has, on SIGINT or SIGTERM. Throws std::runtime_error if the subject cannot run.
  SearchResult search();

private:
  struct Post {
    Post(const model::Program &program, bool isSandboxed) : worker(program, isSandboxed) {}
    Worker worker;
    std::uint64_t starts = 0;
    std::uint64_t fruitlessStarts = 0;
    Reply pending;
  };

  void start(std::size_t index);
  void attend(std::size_t index);
  void receive(std::size_t index, Report report);
  void collectEmbeddings();
  void showProgress(bool isLast);
  std::uint64_t executions() const;
  double elapsed() const;

  const model::Program &program_;
  contracts::Contracts &contracts_;
  const options::Options &options_;
  search::Settings settings_;
  Budget budget_;
  search::Archive archive_;
  Ranker ranker_;
  std::deque<Post> posts_;
  SearchResult result_;
  double shownAt_ = 0;
};

} // namespace allele::app
