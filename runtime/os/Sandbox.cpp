#include "runtime/os/Sandbox.h"

#include "runtime/os/Descriptor.h"
#include "runtime/os/SyscallFilter.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdexcept>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace allele::os {
namespace {

constexpr rlim_t kWorkerFileSize = rlim_t{64} << 20;
constexpr rlim_t kProgramFileSize = rlim_t{1} << 30;

// The system's headers may be older than the running kernel, so the newer parts of its ABI are spelt out.
struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scopes = 0;
};
constexpr std::uint64_t kRefer = 1 << 13;
constexpr std::uint64_t kTruncate = 1 << 14;
constexpr std::uint64_t kControlDevice = 1 << 15;
constexpr std::uint64_t kBindTcp = 1 << 0;
constexpr std::uint64_t kConnectTcp = 1 << 1;
constexpr std::uint64_t kScopeAbstractSockets = 1 << 0;
constexpr std::uint64_t kScopeSignals = 1 << 1;

constexpr std::uint64_t kOrdinaryWrites = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                          LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                          LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM;
constexpr std::uint64_t kSpecialWrites = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                                         LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO;

long landlockVersion() {
  return ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

RulesetAttributes restrictionsOf(long version) {
  RulesetAttributes handled = {.files = kOrdinaryWrites | kSpecialWrites};
  if (version >= 2)
    handled.files |= kRefer;
  if (version >= 3)
    handled.files |= kTruncate;
  if (version >= 4)
    handled.network = kBindTcp | kConnectTcp;
  if (version >= 5)
    handled.files |= kControlDevice;
  if (version >= 6)
    handled.scopes = kScopeAbstractSockets | kScopeSignals;
  return handled;
}

void grant(const Descriptor &ruleset, const std::filesystem::path &path, std::uint64_t rights) {
  const Descriptor place(::open(path.c_str(), O_PATH | O_CLOEXEC));
  const landlock_path_beneath_attr rule = {rights, place.number()};
  if (!place.isOpen() ||
      ::syscall(SYS_landlock_add_rule, ruleset.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
    throwSystemError("cannot open the sandbox to " + path.string());
}

LandlockCoverage restrictPaths(std::span<const std::filesystem::path> writable) {
  const RulesetAttributes handled = restrictionsOf(landlockVersion());
  const Descriptor ruleset(
      static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset.isOpen())
    throwSystemError("the kernel refused the Landlock rules");
  for (const std::filesystem::path &folder : writable)
    grant(ruleset, folder, handled.files & (kOrdinaryWrites | kRefer | kTruncate));
  grant(ruleset, "/dev/null", handled.files & (LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate | kControlDevice));
  if (::syscall(SYS_landlock_restrict_self, ruleset.number(), 0) != 0)
    throwSystemError("the kernel refused to enforce the Landlock rules");
  return {.truncation = (handled.files & kTruncate) != 0, .signals = (handled.scopes & kScopeSignals) != 0};
}

// With no new privileges, not even root gets its capabilities back from an exec.
void dropPrivileges() {
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none = {};
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::syscall(SYS_capset, &header, none.data()) != 0)
    throwSystemError("cannot drop privileges");
}

void lowerLimit(int resource, rlim_t most) {
  rlimit limit = {};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
  if (::setrlimit(resource, &limit) != 0)
    throwSystemError("cannot lower a resource limit");
}

} // namespace

std::optional<std::string> whySandboxIsUnavailable() {
  if (landlockVersion() < 1) {
    if (errno == EOPNOTSUPP)
      return "Landlock is switched off in this kernel (see its lsm= boot option)";
    return "Landlock is missing: it needs Linux 5.13 or later, and a container must let its calls through";
  }
  // A kernel that has filters gets as far as finding that this one is missing.
  if (::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) != 0 && errno != EFAULT)
    return "this kernel has no seccomp filters";
  return std::nullopt;
}

void enterSandbox(SandboxProfile profile, std::span<const std::filesystem::path> writable) {
  if (const std::optional<std::string> reason = whySandboxIsUnavailable())
    throw std::runtime_error(*reason);
  lowerLimit(RLIMIT_CORE, 0);
  lowerLimit(RLIMIT_FSIZE, profile == SandboxProfile::Worker ? kWorkerFileSize : kProgramFileSize);
  dropPrivileges();
  installSyscallFilter(profile, restrictPaths(writable));
}

} // namespace allele::os
