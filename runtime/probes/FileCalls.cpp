// The system calls about paths and descriptors.
#include "runtime/probes/Chance.h"
#include "runtime/probes/Console.h"
#include "runtime/probes/Descriptors.h"
#include "runtime/probes/Heap.h"
#include "runtime/probes/Scratch.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Snapshot.h"
#include "runtime/probes/Syscalls.h"
#include "runtime/probes/Variation.h"

#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

namespace allele::probes {
namespace {

constexpr auto kWorkingFolder = static_cast<std::uintptr_t>(AT_FDCWD);

int asInt(std::uintptr_t argument) {
  return static_cast<int>(argument);
}

/// Replaces the subject's descriptor with the process's. A closed one becomes -1, which the kernel rejects.
Device translate(std::uintptr_t &descriptor) {
  const OpenFile file = lookUpDescriptor(asInt(descriptor));
  descriptor = file.real;
  return file.device;
}

bool isConsole(Device device) {
  return device == Device::Stdin || device == Device::Stdout || device == Device::Stderr;
}

Device admit(std::uintptr_t folder, std::uintptr_t path, PathAccess access) {
  // The kernel rejects a null one.
  return path == 0 ? Device::File : admitPath(asInt(folder), pointerTo<char>(path), access);
}

/// For the calls whose path follows the descriptor of a folder.
Device admitAt(std::uintptr_t &folder, std::uintptr_t path, PathAccess access) {
  if (asInt(folder) == AT_FDCWD)
    return admit(folder, path, access);
  const Device device = translate(folder);
  if (path == 0 || *pointerTo<char>(path) == '\0')
    return device;
  if (device == Device::System)
    endRun(Ending::Forbidden, "uses a path relative to a folder of the system's");
  return admit(folder, path, access);
}

long open(Arguments arguments) {
  const int flags = asInt(arguments[2]);
  const bool isWrite = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
  const Device device = admitAt(arguments[0], arguments[1], isWrite ? PathAccess::Write : PathAccess::Read);
  const long real = passOn(SYS_openat, arguments);
  return real < 0 ? real : addDescriptor(device, static_cast<int>(real));
}

long makeFolder(Arguments arguments) {
  admitAt(arguments[0], arguments[1], PathAccess::CreateOrRemove);
  if ((arguments[2] & S_IRWXU) != S_IRWXU)
    endRun(Ending::Forbidden, "makes a folder that cannot be emptied");
  return passOn(SYS_mkdirat, arguments);
}

/// A file's times and number differ from run to run, and so they must from variation to variation.
long describe(long call, const Arguments &arguments, std::uintptr_t description) {
  const long result = passOn(call, arguments);
  if (result == 0) {
    struct stat &status = *pointerTo<struct stat>(description);
    checkWrite(&status, sizeof status);
    status.st_atim = status.st_mtim = status.st_ctim = {startOfRun(), 0};
    status.st_ino += varied(Aspect::Identity, 1 << 20);
  }
  return result;
}

std::optional<long> servePathCall(long call, Arguments arguments) {
  switch (call) {
  case SYS_openat:
    return open(arguments);
  case SYS_open:
    return open({kWorkingFolder, arguments[0], arguments[1], arguments[2]});
  case SYS_creat:
    return open({kWorkingFolder, arguments[0], O_CREAT | O_WRONLY | O_TRUNC, arguments[1]});
  case SYS_mkdirat:
    return makeFolder(arguments);
  case SYS_mkdir:
    return makeFolder({kWorkingFolder, arguments[0], arguments[1]});
  case SYS_newfstatat:
    admitAt(arguments[0], arguments[1], PathAccess::Read);
    return describe(call, arguments, arguments[2]);
  case SYS_stat:
  case SYS_lstat:
    admit(kWorkingFolder, arguments[0], PathAccess::Read);
    return describe(call, arguments, arguments[1]);
  case SYS_access:
  case SYS_readlink:
    admit(kWorkingFolder, arguments[0], PathAccess::Read);
    break;
  case SYS_statx:
    noteEffect(UsedChance);
    [[fallthrough]];
  case SYS_faccessat:
  case SYS_faccessat2:
  case SYS_readlinkat:
    admitAt(arguments[0], arguments[1], PathAccess::Read);
    break;
  case SYS_rename:
  case SYS_link:
    admit(kWorkingFolder, arguments[0], PathAccess::CreateOrRemove);
    admit(kWorkingFolder, arguments[1], PathAccess::CreateOrRemove);
    break;
  case SYS_truncate:
  case SYS_unlink:
  case SYS_rmdir:
    admit(kWorkingFolder, arguments[0], PathAccess::CreateOrRemove);
    break;
  case SYS_renameat:
  case SYS_renameat2:
    admitAt(arguments[2], arguments[3], PathAccess::CreateOrRemove);
    [[fallthrough]];
  case SYS_unlinkat:
    admitAt(arguments[0], arguments[1], PathAccess::CreateOrRemove);
    break;
  default:
    return std::nullopt;
  }
  return passOn(call, arguments);
}

long transferred(long count) {
  constexpr long kBytesPerFuel = 8;
  if (count > 0)
    spendFuel(count / kBytesPerFuel);
  return count;
}

long read(long call, Arguments arguments) {
  const std::span buffer(pointerTo<char>(arguments[1]), std::min<std::size_t>(arguments[2], INT_MAX));
  switch (translate(arguments[0])) {
  case Device::Stdin:
    return transferred(static_cast<long>(readInput(buffer)));
  case Device::Stdout:
  case Device::Stderr:
    endRun(Ending::Forbidden, "reads from the terminal");
  case Device::Random:
    fillRandomly(buffer.data(), buffer.size());
    return transferred(std::ssize(buffer));
  default:
    admitWrites({arguments[1], arguments[1] + buffer.size()});
    return transferred(passOn(call, arguments));
  }
}

long write(long call, Arguments arguments) {
  const Device device = translate(arguments[0]);
  if (device == Device::Stdin)
    endRun(Ending::Forbidden, "writes to the terminal");
  if (!isConsole(device))
    return transferred(passOn(call, arguments));
  writeOutput(device, {pointerTo<char>(arguments[1]), arguments[2]});
  if (isOutputExcessive())
    endRun(Ending::OutOfFuel, kExcessiveOutput);
  return static_cast<long>(arguments[2]);
}

long transferPieces(long (*transfer)(long, Arguments), long call, const Arguments &arguments) {
  if (asInt(arguments[2]) < 0 || asInt(arguments[2]) > IOV_MAX)
    return -EINVAL;
  long total = 0;
  for (const iovec &piece : std::span(pointerTo<iovec>(arguments[1]), asInt(arguments[2]))) {
    const long count = transfer(call, {arguments[0], addressOf(piece.iov_base), piece.iov_len});
    if (count < 0)
      return total != 0 ? total : count;
    total += count;
    if (static_cast<std::size_t>(count) < piece.iov_len)
      break;
  }
  return total;
}

/// A suite may or may not run at a terminal.
long controlDevice(Arguments arguments) {
  const Device device = translate(arguments[0]);
  if (device == Device::System || device == Device::Random)
    return -ENOTTY;
  if (!isConsole(device))
    return passOn(SYS_ioctl, arguments);
  noteEffect(UsedChance);
  const bool isTerminal = current.options.variation % 2 == 1;
  const auto request = static_cast<unsigned>(arguments[1]);
  if (request == TIOCGWINSZ && isTerminal)
    *pointerTo<winsize>(arguments[2]) = {
        .ws_row = 24, .ws_col = static_cast<unsigned short>(40 + varied(Aspect::Identity, 160))};
  else if (request != TIOCGWINSZ && request != TCGETS)
    endRun(Ending::Forbidden, "controls the terminal");
  return isTerminal ? 0 : -ENOTTY;
}

long controlDescriptor(Arguments arguments) {
  const int command = asInt(arguments[1]);
  if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
    return duplicateDescriptor(asInt(arguments[0]), asInt(arguments[2]));
  if (isConsole(translate(arguments[0])) && command != F_GETFL && command != F_GETFD)
    endRun(Ending::Forbidden, "controls the terminal");
  if (command != F_GETFL && command != F_SETFL && command != F_GETFD && command != F_SETFD &&
      command != F_GETLK && command != F_SETLK && command != F_SETLKW)
    endRun(Ending::Forbidden, "controls a descriptor in a way that a test may not");
  return passOn(SYS_fcntl, arguments);
}

long makePipe(long call, const Arguments &arguments) {
  checkWrite(pointerTo(arguments[0]), 2 * sizeof(int));
  const long result = passOn(call, arguments);
  if (result == 0)
    for (int &end : std::span(pointerTo<int>(arguments[0]), 2))
      end = addDescriptor(Device::File, end);
  return result;
}

std::optional<long> serveDescriptorCall(long call, Arguments arguments) {
  switch (call) {
  case SYS_read:
  case SYS_pread64:
    return read(call, arguments);
  case SYS_write:
  case SYS_pwrite64:
    return write(call, arguments);
  case SYS_readv:
    return transferPieces(read, SYS_read, arguments);
  case SYS_writev:
    return transferPieces(write, SYS_write, arguments);
  case SYS_close:
    return closeDescriptor(asInt(arguments[0]));
  case SYS_dup:
    return duplicateDescriptor(asInt(arguments[0]), 0);
  case SYS_dup2:
  case SYS_dup3:
    return duplicateDescriptorOnto(asInt(arguments[0]), asInt(arguments[1]));
  case SYS_pipe:
  case SYS_pipe2:
    return makePipe(call, arguments);
  case SYS_ioctl:
    return controlDevice(arguments);
  case SYS_fcntl:
    return controlDescriptor(arguments);
  case SYS_fstat:
    translate(arguments[0]);
    return describe(call, arguments, arguments[1]);
  case SYS_fsync:
  case SYS_fdatasync: // slow, and nothing here has to last
    return translate(arguments[0]) == Device::Closed ? -EBADF : 0;
  case SYS_getdents64: // each file system has its own order
    noteEffect(UsedChance);
    translate(arguments[0]);
    return passOn(call, arguments);
  case SYS_lseek:
  case SYS_ftruncate:
  case SYS_flock:
  case SYS_fadvise64:
    if (!isConsole(translate(arguments[0])))
      return passOn(call, arguments);
    if (call != SYS_lseek)
      endRun(Ending::Forbidden, "controls the terminal");
    // The suite's streams may be files or pipes.
    return current.options.variation % 2 == 0 ? -ESPIPE : 0;
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<long> serveFileCall(long call, Arguments arguments) {
  const std::optional<long> result = serveDescriptorCall(call, arguments);
  return result ? result : servePathCall(call, arguments);
}

} // namespace allele::probes
