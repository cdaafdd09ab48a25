#include "runtime/os/SyscallFilter.h"

#include "runtime/os/Descriptor.h"

#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <initializer_list>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace allele::os {
namespace {

/// The first rule that matches a call decides it.
class Filter {
public:
  Filter() {
    load(offsetof(seccomp_data, arch));
    skipUnlessEqual(AUDIT_ARCH_X86_64, 1);
    code_.push_back(BPF_STMT(BPF_JMP | BPF_JA, 1));
    answer(SECCOMP_RET_KILL_PROCESS);
  }

  void allow(std::initializer_list<unsigned> calls) {
    for (const unsigned call : calls)
      addRule(call, {}, SECCOMP_RET_ALLOW);
  }
  void allowWith(unsigned call, unsigned argument, std::initializer_list<unsigned> values,
                 unsigned mask = ~0U) {
    for (const unsigned value : values)
      addRule(call, {{offsetOf(argument), mask, value}}, SECCOMP_RET_ALLOW);
  }
  void allowWithNull(unsigned call, unsigned argument) {
    addRule(call, {{offsetOf(argument), ~0U, 0}, {offsetOf(argument) + 4, ~0U, 0}}, SECCOMP_RET_ALLOW);
  }
  void refuseWith(unsigned call, unsigned argument, unsigned value, unsigned mask) {
    addRule(call, {{offsetOf(argument), mask, value}}, SECCOMP_RET_ERRNO | EPERM);
  }
  /// libc then falls back on an older call.
  void hide(unsigned call) { addRule(call, {}, SECCOMP_RET_ERRNO | ENOSYS); }

  void install() {
    answer(SECCOMP_RET_ERRNO | EPERM);
    const sock_fprog program = {static_cast<unsigned short>(code_.size()), code_.data()};
    if (::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
      throwSystemError("the kernel refused the seccomp filter");
  }

private:
  struct Condition {
    unsigned offset, mask, value;
  };

  static unsigned offsetOf(unsigned argument) {
    return offsetof(seccomp_data, args) + sizeof(std::uint64_t) * argument;
  }
  void load(unsigned offset) { code_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  void answer(unsigned action) { code_.push_back(BPF_STMT(BPF_RET | BPF_K, action)); }
  void skipUnlessEqual(unsigned value, std::size_t count) {
    code_.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, static_cast<std::uint8_t>(count)));
  }

  void addRule(unsigned call, std::initializer_list<Condition> conditions, unsigned action) {
    constexpr std::size_t kConditionLength = 3;
    std::size_t rest = conditions.size() * kConditionLength + 1;
    load(offsetof(seccomp_data, nr));
    skipUnlessEqual(call, rest);
    for (const Condition &condition : conditions) {
      rest -= kConditionLength;
      load(condition.offset);
      code_.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, condition.mask));
      skipUnlessEqual(condition.value, rest);
    }
    answer(action);
  }

  std::vector<sock_filter> code_;
};

// Landlock decides which paths these may change. It knows nothing of modes, owners, times and attributes, so
// the calls that change those are absent.
void allowFiles(Filter &filter, LandlockCoverage coverage) {
  if (coverage.truncation) {
    filter.allow({SYS_truncate});
  } else {
    for (const unsigned withoutWriting : {O_RDONLY | O_TRUNC, O_ACCMODE | O_TRUNC}) {
      filter.refuseWith(SYS_open, 1, withoutWriting, O_ACCMODE | O_TRUNC);
      filter.refuseWith(SYS_openat, 2, withoutWriting, O_ACCMODE | O_TRUNC);
    }
  }
  filter.allow({SYS_open,       SYS_openat,   SYS_creat,     SYS_mkdir,     SYS_mkdirat,    SYS_rmdir,
                SYS_unlink,     SYS_unlinkat, SYS_rename,    SYS_renameat,  SYS_renameat2,  SYS_link,
                SYS_linkat,     SYS_symlink,  SYS_symlinkat, SYS_stat,      SYS_lstat,      SYS_newfstatat,
                SYS_statx,      SYS_statfs,   SYS_access,    SYS_faccessat, SYS_faccessat2, SYS_readlink,
                SYS_readlinkat, SYS_getcwd,   SYS_chdir,     SYS_fchdir,    SYS_umask});
}

void allowDescriptors(Filter &filter) {
  filter.allow({SYS_read,         SYS_write,
                SYS_readv,        SYS_writev,
                SYS_pread64,      SYS_pwrite64,
                SYS_lseek,        SYS_close,
                SYS_close_range,  SYS_dup,
                SYS_dup2,         SYS_dup3,
                SYS_fstat,        SYS_fstatfs,
                SYS_getdents64,   SYS_ftruncate,
                SYS_fsync,        SYS_fdatasync,
                SYS_fadvise64,    SYS_flock,
                SYS_sendfile,     SYS_copy_file_range,
                SYS_pipe,         SYS_pipe2,
                SYS_memfd_create, SYS_recvfrom,
                SYS_poll,         SYS_ppoll,
                SYS_select,       SYS_pselect6});
  filter.allowWithNull(SYS_sendto, 4);
  // Not F_SETOWN, which aims signals, nor TIOCSTI, which types at the terminal.
  filter.allowWith(
      SYS_fcntl, 1,
      {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW});
  filter.allowWith(SYS_ioctl, 1, {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX});
}

void allowOwnProcess(Filter &filter) {
  filter.allow({SYS_brk,
                SYS_mmap,
                SYS_munmap,
                SYS_mremap,
                SYS_mprotect,
                SYS_madvise,
                SYS_msync,
                SYS_mincore,
                SYS_futex,
                SYS_set_robust_list,
                SYS_set_tid_address,
                SYS_rseq,
                SYS_arch_prctl,
                SYS_prctl,
                SYS_exit,
                SYS_exit_group,
                SYS_sched_yield,
                SYS_sched_getaffinity,
                SYS_getcpu,
                SYS_getrandom,
                SYS_uname,
                SYS_sysinfo,
                SYS_getpid,
                SYS_getppid,
                SYS_gettid,
                SYS_getpgrp,
                SYS_getuid,
                SYS_geteuid,
                SYS_getgid,
                SYS_getegid,
                SYS_getrlimit,
                SYS_setrlimit,
                SYS_getrusage,
                SYS_times,
                SYS_time,
                SYS_gettimeofday,
                SYS_clock_gettime,
                SYS_clock_getres,
                SYS_nanosleep,
                SYS_clock_nanosleep,
                SYS_pause,
                SYS_alarm,
                SYS_setitimer,
                SYS_restart_syscall,
                SYS_rt_sigaction,
                SYS_rt_sigprocmask,
                SYS_rt_sigreturn,
                SYS_rt_sigsuspend,
                SYS_sigaltstack});
  filter.allowWith(SYS_prlimit64, 0, {0});
  const auto self = static_cast<unsigned>(::getpid());
  filter.allowWith(SYS_kill, 0, {self});
  filter.allowWith(SYS_tgkill, 0, {self});
  filter.hide(SYS_clone3); // a filter cannot read its flags
  // A test that starts threads runs in a fork.
  filter.allowWith(SYS_clone, 0, {0},
                   CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |
                       CLONE_NEWPID | CLONE_NEWNET);
  filter.allow({SYS_wait4, SYS_waitid, SYS_pidfd_open, SYS_socketpair});
}

void allowPrograms(Filter &filter, LandlockCoverage coverage) {
  filter.allow({SYS_fork, SYS_vfork, SYS_execve, SYS_eventfd2, SYS_epoll_create1, SYS_epoll_ctl,
                SYS_epoll_wait, SYS_epoll_pwait});
  // For the sanitizers. Landlock lets a process trace only those inside its own sandbox.
  filter.allow({SYS_ptrace, SYS_personality, SYS_getdents});
  if (coverage.signals)
    filter.allow({SYS_kill, SYS_tgkill, SYS_tkill});
}

} // namespace

void installSyscallFilter(SandboxProfile profile, LandlockCoverage coverage) {
  Filter filter;
  allowDescriptors(filter);
  allowFiles(filter, coverage);
  allowOwnProcess(filter);
  if (profile == SandboxProfile::Program)
    allowPrograms(filter, coverage);
  filter.install();
}

} // namespace allele::os
