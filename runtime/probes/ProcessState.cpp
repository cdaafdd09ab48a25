#include "runtime/probes/ProcessState.h"

#include "runtime/probes/Allocation.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <exception>
#include <getopt.h>
#include <locale>
#include <map>
#include <new>
#include <pthread.h>
#include <string>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace allele::probes {
namespace {

struct State {
  std::array<SignalAction, NSIG> signalActions;
  /// Only what the subject has set or unset. The values live as long as the run.
  std::map<std::string, std::optional<std::string>, std::less<>> environment;
  mode_t creationMask = 022;
  std::terminate_handler onTerminate = nullptr;
  std::new_handler onAllocationFailure = nullptr;
  std::string cLocale;
};

State state;
State keptState;
std::locale keptLocale;
constinit std::vector<pthread_key_t> threadKeys;
constinit bool isParsingOptions = false;

void onExit(int status, void *) {
  if (!current.isActive)
    return;
  thisThread.isSubject = false;
  ::on_exit(onExit, nullptr); // each registration serves once
  endRunByExit(status);
}

int setVariable(std::string_view name, const char *value) {
  if (name.empty() || name.find('=') != name.npos) {
    errno = EINVAL;
    return -1;
  }
  const ThreadLock lock;
  const Pause pause;
  noteEffect(ChangedProcess);
  state.environment[std::string(name)] = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  return 0;
}

void beginParsingOptions() {
  noteEffect(ChangedProcess);
  // Zero makes libc forget the arguments of an earlier run.
  if (!std::exchange(isParsingOptions, true) && optind == 1)
    optind = 0;
}

} // namespace

void catchExits() {
  ::on_exit(onExit, nullptr);
  static const std::terminate_handler runtimesHandler = std::set_terminate([] {
    if (current.isActive)
      endRun(Ending::Aborted, "std::terminate");
    runtimesHandler();
  });
  state.onTerminate = std::get_terminate();
}

void keepProcessState() {
  state.cLocale = std::setlocale(LC_ALL, nullptr);
  keptState = state;
  keptLocale = std::locale();
  threadKeys.clear();
}

void restoreProcessState() {
  optind = opterr = 1;
  for (; !threadKeys.empty(); threadKeys.pop_back())
    ::pthread_key_delete(threadKeys.back());
  if ((current.allEffects & ChangedProcess) == 0)
    return;
  if (state.creationMask != keptState.creationMask)
    ::umask(keptState.creationMask);
  state = keptState;
  isParsingOptions = false;
  if (std::locale() != keptLocale)
    std::locale::global(keptLocale);
  std::setlocale(LC_ALL, state.cLocale.c_str());
}

long exchangeSignalAction(int signal, const SignalAction *action, SignalAction *previous) {
  if (signal <= 0 || signal >= NSIG || (action != nullptr && (signal == SIGKILL || signal == SIGSTOP)))
    return -EINVAL;
  const SignalAction replaced = state.signalActions[signal];
  if (action != nullptr) {
    noteEffect(ChangedProcess);
    state.signalActions[signal] = *action;
  }
  if (previous != nullptr)
    *previous = replaced;
  return 0;
}

long exchangeCreationMask(mode_t mask) {
  if ((mask & S_IRWXU) != 0)
    endRun(Ending::Forbidden, "would make files that cannot be removed");
  noteEffect(ChangedProcess);
  noteEffect(UsedChance); // the user's mask is unknown
  return ::umask(state.creationMask = mask & ACCESSPERMS);
}

void refuseProcess() {
  endRun(Ending::Forbidden, "starts a process");
}

} // namespace allele::probes

using namespace allele::probes;

extern "C" {

void __allele_exit(int status) {
  endRunByExit(status);
}
[[gnu::alias("__allele_exit")]] decltype(__allele_exit) __allele__exit, __allele__Exit, __allele_quick_exit;

void __allele_abort() {
  endRun(Ending::Aborted, "abort");
}
void __allele___assert_fail(const char *condition, const char *, unsigned, const char *) {
  endRun(Ending::Aborted, condition);
}
void __allele__ZSt21__glibcxx_assert_failPKciS0_S0_(const char *, int, const char *, const char *condition) {
  endRun(Ending::LibraryAssertion, condition != nullptr ? condition : "");
}

int __allele_raise(int signal) {
  SignalAction action;
  if (signal == 0)
    return 0;
  if (exchangeSignalAction(signal, nullptr, &action) != 0) {
    errno = EINVAL;
    return -1;
  }
  if ((action.flags & SA_SIGINFO) != 0 && action.handler != SIG_DFL && action.handler != SIG_IGN) {
    siginfo_t info = {.si_signo = signal, .si_code = SI_TKILL};
    ucontext_t context = {};
    reinterpret_cast<void (*)(int, siginfo_t *, void *)>(reinterpret_cast<std::uintptr_t>(action.handler))(
        signal, &info, &context);
  } else if (action.handler != SIG_DFL && action.handler != SIG_IGN) {
    action.handler(signal);
  } else if (action.handler == SIG_DFL) {
    if (signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU)
      endRun(Ending::Forbidden, "stops its own process");
    if (signal != SIGCHLD && signal != SIGCONT && signal != SIGURG && signal != SIGWINCH)
      endRun(Ending::Aborted, "raise");
  }
  return 0;
}

// libc takes locks and memory before it asks the kernel for these.
void __allele_fork() {
  refuseProcess();
}
[[gnu::alias("__allele_fork")]] decltype(__allele_fork) __allele_vfork, __allele_system, __allele_popen;

// No handler of the subject's ever runs at exit. The compiler's own, which destroy statics, are no effect.
int __allele_atexit() {
  noteEffect(ChangedProcess);
  return 0;
}
[[gnu::alias("__allele_atexit")]] decltype(__allele_atexit) __allele_at_quick_exit, __allele_on_exit;
int __allele___cxa_atexit() {
  return 0;
}
int __allele___cxa_thread_atexit() {
  return 0;
}

std::terminate_handler __allele__ZSt13set_terminatePFvvE(std::terminate_handler handler) {
  noteEffect(ChangedProcess);
  return std::exchange(state.onTerminate, handler);
}
std::new_handler __allele__ZSt15set_new_handlerPFvvE(std::new_handler handler) {
  noteEffect(ChangedProcess);
  return std::exchange(state.onAllocationFailure, handler);
}

char *__allele_getenv(const char *name) {
  const ThreadLock lock;
  const auto variable = state.environment.find(std::string_view(name, checkString(name)));
  if (variable != state.environment.end())
    return variable->second ? variable->second->data() : nullptr;
  noteEffect(UsedChance); // the user's environment is unknown
  return nullptr;
}
[[gnu::alias("__allele_getenv")]] decltype(__allele_getenv) __allele_secure_getenv;

int __allele_setenv(const char *name, const char *value, int overwrites) {
  checkString(value);
  if (overwrites == 0 && __allele_getenv(name) != nullptr)
    return 0;
  return setVariable({name, checkString(name)}, value);
}
int __allele_unsetenv(const char *name) {
  return setVariable({name, checkString(name)}, nullptr);
}

int __allele_putenv(const char *assignment) {
  const std::string_view text(assignment, checkString(assignment));
  const std::size_t equals = text.find('=');
  return setVariable(text.substr(0, equals), equals == text.npos ? nullptr : assignment + equals + 1);
}

int __allele_clearenv() {
  const ThreadLock lock;
  const Pause pause;
  noteEffect(ChangedProcess);
  state.environment.clear();
  return 0;
}

char *__allele_setlocale(int category, const char *name) {
  if (name != nullptr) {
    const std::string_view text(name, checkString(name));
    noteEffect(ChangedProcess);
    if (text != "C" && text != "POSIX")
      noteEffect(UsedChance); // the user's locales are unknown
    if (text.empty())
      name = "C";
  }
  const Pause pause;
  return std::setlocale(category, name);
}

int __allele_getopt(int count, char *const *arguments, const char *options) {
  beginParsingOptions();
  return ::getopt(count, arguments, options);
}
int __allele_getopt_long(int count, char *const *arguments, const char *options, const option *names,
                         int *index) {
  beginParsingOptions();
  return ::getopt_long(count, arguments, options, names, index);
}

// A process has few keys, and the flag that makes a subject ask only once is reset with its other globals.
int __allele_pthread_key_create(pthread_key_t *key, void (*)(void *)) {
  checkWrite(key, sizeof *key);
  const ThreadLock lock;
  const Pause pause;
  const int error = ::pthread_key_create(key, nullptr);
  if (error == 0)
    threadKeys.push_back(*key);
  return error;
}
int __allele_pthread_key_delete(pthread_key_t) {
  return 0;
}

char *__allele_getcwd(char *buffer, std::size_t size) {
  std::array<char, PATH_MAX> folder;
  const std::size_t length = std::strlen(::getcwd(folder.data(), folder.size()));
  if (length >= size && (buffer != nullptr || size != 0)) {
    errno = size == 0 ? EINVAL : ERANGE;
    return nullptr;
  }
  if (buffer == nullptr)
    buffer = allocateOnBehalf(std::max(size, length + 1));
  checkWrite(buffer, length + 1);
  return static_cast<char *>(std::memcpy(buffer, folder.data(), length + 1));
}

char *__allele_realpath(const char *path, char *buffer) {
  std::array<char, PATH_MAX> resolved;
  if (::realpath(path, resolved.data()) == nullptr)
    return nullptr;
  const std::size_t length = std::strlen(resolved.data());
  if (buffer == nullptr)
    return copyOnBehalf(resolved.data(), length);
  checkWrite(buffer, length + 1);
  return static_cast<char *>(std::memcpy(buffer, resolved.data(), length + 1));
}

} // extern "C"

std::locale setGlobalLocale(const std::locale &locale) asm("__allele__ZNSt6locale6globalERKS_");
std::locale setGlobalLocale(const std::locale &locale) {
  noteEffect(ChangedProcess);
  return std::locale::global(locale);
}
