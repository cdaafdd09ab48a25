// Compiles the subject, runs the generator and verifies what it writes: the work of `gen`, `merge` and
// `check`.
#pragma once

#include "driver/change/History.h"
#include "driver/cli/Request.h"
#include "driver/project/Errors.h"
#include "driver/project/Subject.h"
#include "runtime/model/Suspicion.h"
#include "runtime/os/TemporaryFolder.h"

namespace allele::cli {

class Generation {
public:
  struct Extras {
    std::vector<std::filesystem::path> corpora;
    /// If set, the folder gets reproducers and no tests.
    std::optional<std::vector<model::Suspicion>> suspicions;
    bool searches = true;
  };

  /// Throws project::InputError at once if the output folder cannot be used, or a tool is missing.
  explicit Generation(const Request &request);

  /// Gives the exit status.
  int run(const Extras &extras);

  /// The suite compiles the sources that stand for headers too, so they are written into it. The generator
  /// clears them away with the rest of an earlier suite, so they are written again after `work`.
  template <class Work>
  auto withUnits(Work work) try {
    writeUnits();
    auto result = work();
    writeUnits();
    return result;
  } catch (const project::InputError &) {
    removeNewFolder();
    throw;
  }

  /// Only the first rank of a cluster does.
  bool ownsSuite() const { return suite_ == request_.options.out; }
  const project::Subject &subject() const { return subject_; }
  const std::filesystem::path &work() const { return work_.path(); }
  unsigned jobs() const { return jobs_; }
  double seconds() const;

private:
  void writeUnits() const;
  void removeNewFolder() const;
  std::filesystem::path compile();
  std::filesystem::path listChangedCode() const;
  os::Command searchCommand(const std::filesystem::path &program, const Extras &extras) const;
  void recordSubject() const;
  void verifyOrWarn() const;

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Request &request_;
  unsigned jobs_;
  project::Subject subject_;
  os::TemporaryFolder work_;
  std::filesystem::path suite_;
  bool isNew_;
  writer::Files units_;
  std::optional<change::Overlay> codeThen_; // with --since
};

} // namespace allele::cli
