#include "runtime/probes/Scratch.h"

#include "runtime/os/Descriptor.h"
#include "runtime/os/Files.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"

#include <algorithm>
#include <fcntl.h>
#include <stdexcept>
#include <sys/stat.h>
#include <unistd.h>

namespace allele::probes {
namespace {

constexpr std::size_t kMostPaths = 8;
constexpr std::size_t kLongestListedPath = 255;
constexpr std::uint64_t kFuelPerChange = 2000;

/// What libc reads for time zones, locales and the number of processors.
constexpr std::array<std::string_view, 8> kSystemPrefixes = {"/etc/localtime",
                                                             "/usr/share/zoneinfo/",
                                                             "/usr/lib/locale/",
                                                             "/usr/share/locale/",
                                                             "/usr/lib/x86_64-linux-gnu/gconv/",
                                                             "/sys/devices/system/cpu/",
                                                             "/proc/stat",
                                                             "/proc/cpuinfo"};

constinit bool isTouched = false;
constinit std::array<std::string_view, kMostPaths> uses;
constinit std::array<std::array<char, kLongestListedPath>, kMostPaths> usedText = {};
constinit std::size_t useCount = 0;

bool climbs(std::string_view path) {
  return path == ".." || path.starts_with("../") || path.ends_with("/..") || path.find("/../") != path.npos;
}

bool staysInScratch(std::string_view path) {
  return !path.starts_with('/') && !climbs(path);
}

[[noreturn]] void refusePath() {
  endRun(Ending::Forbidden, "uses a path outside its scratch folder");
}

Device admitSystemPath(std::string_view path, PathAccess access) {
  if (path == "/dev/null" && access != PathAccess::CreateOrRemove)
    return Device::System;
  if (access != PathAccess::Read || climbs(path))
    refusePath();
  if (path == "/dev/zero")
    return Device::System;
  if (path == "/dev/urandom" || path == "/dev/random")
    return Device::Random;
  if (std::ranges::none_of(kSystemPrefixes,
                           [&](std::string_view prefix) { return path.starts_with(prefix); }))
    refusePath();
  noteEffect(UsedChance);
  return Device::System;
}

void listUse(const char *text) {
  const std::string_view path = text;
  if (useCount == kMostPaths || path.empty() || path.size() > kLongestListedPath ||
      std::ranges::count(usedPaths(), path) != 0)
    return;
  char *copy = usedText[useCount].data();
  path.copy(copy, path.size());
  uses[useCount++] = {copy, path.size()};
}

os::Descriptor openForTest(const char *name, int flags) {
  if (!staysInScratch(name))
    refusePath();
  noteEffect(UsedFiles);
  spendFuel(kFuelPerChange);
  isTouched = true;
  os::Descriptor file(::open(name, flags | O_CREAT, 0666));
  if (!file.isOpen())
    endRun(Ending::Forbidden, "names a file that cannot be created");
  return file;
}

} // namespace

void enterScratch(const std::filesystem::path &folder) {
  std::filesystem::current_path(folder);
  ::umask(022);
  // An earlier worker may have died here.
  isTouched = true;
  resetScratch();
}

void resetScratch() {
  useCount = 0;
  if (std::exchange(isTouched, false) && !os::emptyFolder("."))
    throw std::runtime_error("cannot empty the scratch folder");
}

Device admitPath(int folder, const char *path, PathAccess access) {
  const std::string_view text(path, checkString(path));
  if (!staysInScratch(text))
    return admitSystemPath(text, access);

  const ThreadLock lock;
  const Pause pause;
  noteEffect(UsedFiles);
  if (folder == AT_FDCWD)
    listUse(path);
  if (access != PathAccess::Read) {
    spendFuel(kFuelPerChange);
    isTouched = true;
  }
  return Device::File;
}

std::span<const std::string_view> usedPaths() {
  return {uses.data(), useCount};
}

} // namespace allele::probes

using namespace allele::probes;

const char *allele_write_file(const char *name, const char *data, size_t size) {
  const Pause pause;
  if (!openForTest(name, O_WRONLY | O_TRUNC).writeAll({data, size}))
    endRun(Ending::OutOfMemory, "fills the scratch folder");
  return name;
}

int allele_open_descriptor(const char *name) {
  const Pause pause;
  return addTestDescriptor(openForTest(name, O_RDWR).release());
}
