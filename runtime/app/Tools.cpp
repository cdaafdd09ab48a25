#include "runtime/app/Tools.h"

#include <dlfcn.h>
#include <span>
#include <vector>

namespace allele::app {

std::filesystem::path findTool(const std::string &name) {
  void *self = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size;
  dlinfo(self, RTLD_DI_SERINFOSIZE, &size);
  std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
  dlinfo(self, RTLD_DI_SERINFO, storage.data());
  for (const Dl_serpath &folder : std::span(+storage[0].dls_serpath, size.dls_cnt))
    if (std::filesystem::path path = std::filesystem::path(folder.dls_name) / name;
        std::filesystem::exists(path))
      return path;
  return {};
}

} // namespace allele::app
