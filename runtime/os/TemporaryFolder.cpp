#include "runtime/os/TemporaryFolder.h"

#include "runtime/os/Descriptor.h"
#include "runtime/os/Files.h"

#include <cstdlib>
#include <unistd.h>

namespace allele::os {

TemporaryFolder::TemporaryFolder(std::string_view prefix) {
  const std::filesystem::path parent = std::filesystem::canonical(std::filesystem::temp_directory_path());
  std::string name = (parent / prefix).string() + "-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throwSystemError("cannot make a folder in " + parent.string());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  emptyFolder(path_);
  ::rmdir(path_.c_str());
}

} // namespace allele::os
