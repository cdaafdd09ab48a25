// The subject's threads. They are monitored as its first one is, but no run can be abandoned from them.
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Signals.h"
#include "runtime/probes/Syscalls.h"

#include <malloc.h>
#include <memory>
#include <pthread.h>

using namespace allele::probes;

namespace {

constexpr unsigned kMostThreads = 64;

struct ThreadStart {
  void *(*routine)(void *);
  void *argument;
};

/// Its destructor runs on pthread_exit too.
class SubjectThread {
public:
  SubjectThread() {
    pthread_attr_t attributes;
    void *lowest = nullptr;
    std::size_t size = 0;
    ::pthread_getattr_np(::pthread_self(), &attributes);
    ::pthread_attr_getstack(&attributes, &lowest, &size);
    ::pthread_attr_destroy(&attributes);
    thisThread.isSecondary = true;
    thisThread.stack = {addressOf(lowest), alignDown(addressOf(lowest) + size, kGranule)};
    monitorSyscalls();
    thisThread.isSubject = true;
  }
  ~SubjectThread() { thisThread.isSubject = false; }
  SubjectThread(const SubjectThread &) = delete;
  SubjectThread &operator=(const SubjectThread &) = delete;

private:
  SignalStack signalStack_;
};

void *runThread(void *pointer) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart *>(pointer));
  const SubjectThread thread;
  return start.routine(start.argument);
}

} // namespace

extern "C" {

// Replaced for the whole process, because std::thread calls it from the C++ library.
[[gnu::weak]] int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                 void *(*routine)(void *), void *argument) noexcept {
  static auto *const replaced =
      replacedFunction<int(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *)>("pthread_create");
  static constinit std::atomic<unsigned> startedCount = 0;
  if (!thisThread.isSubject)
    return replaced(thread, attributes, routine, argument);
  if (!current.options.allowsThreads)
    endRun(Ending::StartedThread);
  if (++startedCount > kMostThreads)
    endRun(Ending::OutOfMemory, "starts too many threads");
  checkWrite(thread, sizeof *thread);

  const Pause pause;
  noteEffect(UsedChance);
  current.hasThreads = true;
  ::mallopt(M_ARENA_MAX, 1); // libc's memory is known by its address
  return replaced(thread, attributes, runThread, std::make_unique<ThreadStart>(routine, argument).release());
}

void __allele_pthread_exit(void *result) {
  if (!thisThread.isSecondary)
    endRun(Ending::Forbidden, "ends the test's own thread");
  thisThread.isSubject = false; // libc loads its unwinder
  ::pthread_exit(result);
}

} // extern "C"
