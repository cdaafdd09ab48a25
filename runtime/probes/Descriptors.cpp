#include "runtime/probes/Descriptors.h"

#include "runtime/os/Descriptor.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Variation.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace allele::probes {
namespace {

constexpr int kFirstOfTest = 100;
constexpr int kFirstInvalid = 1000;
constexpr int kTableSize = 256;

using Table = std::array<OpenFile, kTableSize>;
constinit Table table;
constinit Table keptTable;
constinit bool isChanged = false;
constinit int nextOfTest = kFirstOfTest;

bool isOpen(const OpenFile &file) {
  return file.device != Device::Unopened && file.device != Device::Closed;
}

void place(int number, OpenFile file) {
  if (table[number].isOwned)
    askKernel(SYS_close, {static_cast<std::uintptr_t>(table[number].real)});
  if (isOpen(keptTable[number]))
    noteEffect(ChangedProcess);
  table[number] = file;
  isChanged = true;
}

int placeFrom(int least, OpenFile file) {
  // Which numbers the test program has taken is unknown, so no result may rest on them.
  const int firstOrdinary = STDERR_FILENO + 1 + static_cast<int>(varied(Aspect::Descriptor, 16));
  for (int number = least; number < kTableSize; ++number) {
    if (!isOpen(table[number]) && (number <= STDERR_FILENO || number >= firstOrdinary)) {
      place(number, file);
      return number;
    }
  }
  askKernel(SYS_close, {static_cast<std::uintptr_t>(file.real)});
  endRun(Ending::OutOfMemory, "opens too many files");
}

OpenFile duplicate(OpenFile file) {
  return {file.device, true, static_cast<int>(askKernel(SYS_dup, {static_cast<std::uintptr_t>(file.real)}))};
}

} // namespace

void openStandardDescriptors() {
  const int null = ::open("/dev/null", O_RDWR);
  if (null < 0 || ::dup2(null, STDIN_FILENO) < 0 || ::dup2(null, STDOUT_FILENO) < 0)
    os::throwSystemError("cannot open /dev/null");
  table[STDIN_FILENO] = {Device::Stdin, false, null};
  table[STDOUT_FILENO] = {Device::Stdout, false, null};
  table[STDERR_FILENO] = {Device::Stderr, false, null};
}

void keepDescriptors() {
  for (OpenFile &file : table)
    file.isOwned = false;
  keptTable = table;
}

void restoreDescriptors() {
  if (!isChanged)
    return;
  for (const OpenFile &file : table)
    if (file.isOwned)
      ::close(file.real);
  table = keptTable;
  nextOfTest = kFirstOfTest;
  isChanged = false;
}

OpenFile lookUpDescriptor(int number) {
  const ThreadLock lock;
  if (number < 0 || number >= kFirstInvalid)
    return {Device::Closed};
  if (number >= kTableSize || table[number].device == Device::Unopened)
    endRun(Ending::Forbidden, "uses a descriptor that the test did not open");
  return table[number];
}

int addDescriptor(Device device, int real, int least) {
  const ThreadLock lock;
  return placeFrom(least, {device, true, real});
}

int addTestDescriptor(int real) {
  const int number = addDescriptor(Device::File, real, nextOfTest);
  nextOfTest = number + 1;
  return number;
}

long closeDescriptor(int number) {
  const ThreadLock lock;
  if (!isOpen(lookUpDescriptor(number)))
    return -EBADF;
  place(number, {Device::Closed});
  return 0;
}

long duplicateDescriptor(int number, int least) {
  const ThreadLock lock;
  const OpenFile file = lookUpDescriptor(number);
  if (!isOpen(file))
    return -EBADF;
  return least < 0 ? -EINVAL : placeFrom(least, duplicate(file));
}

long duplicateDescriptorOnto(int number, int target) {
  const ThreadLock lock;
  const OpenFile file = lookUpDescriptor(number);
  if (!isOpen(file) || target < 0)
    return -EBADF;
  if (target >= kTableSize || table[target].device == Device::Unopened)
    endRun(Ending::Forbidden, "replaces a descriptor that the test did not open");
  if (target != number)
    place(target, duplicate(file));
  return target;
}

} // namespace allele::probes
