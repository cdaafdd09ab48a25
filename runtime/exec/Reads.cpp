#include "runtime/exec/Reads.h"

#include <algorithm>

namespace allele::exec {
namespace {

constexpr std::size_t kMostSuspects = 64;
constexpr std::uint32_t kWorlds = 3;

Reads *current = nullptr;

} // namespace

Reads::Reads(const model::Program &program) {
  for (const model::Suspicion &suspicion : program.suspicions)
    if (suspicion.group == model::FailureClass::Uninitialised)
      lines_.push_back(suspicion.place.line);
  seen_.reserve(kMostSuspects);
  current = this;
}

Reads::~Reads() {
  current = nullptr;
}

void Reads::examine(std::uint32_t variation, const std::function<void(std::uint32_t)> &run) {
  const auto narrow = [&] {
    suspects_ = seen_;
    seen_.clear();
  };
  narrow();
  for (std::uint32_t world = 0; world < kWorlds && !suspects_->empty(); ++world)
    if (world != variation) {
      run(world);
      narrow();
    }
  isLastRun_ = true;
  run(variation);
  isLastRun_ = false;
  suspects_.reset();
}

bool Reads::failsAt(std::uint32_t line, const void *code) {
  const Moment moment{code, __allele_fuel};
  if (std::ranges::count(lines_, line) == 0 || (suspects_ && std::ranges::count(*suspects_, moment) == 0))
    return false;
  if (!isLastRun_ && seen_.size() < kMostSuspects)
    seen_.push_back(moment);
  return isLastRun_;
}

} // namespace allele::exec

int __allele_read_fill(uint32_t line) {
  return allele::exec::current && allele::exec::current->failsAt(line, __builtin_return_address(0));
}
