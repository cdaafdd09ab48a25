// The subject, compiled with the plugin and linked with the runtime.
#pragma once

#include "driver/project/Subject.h"

namespace allele::project {

struct Generator {
  std::filesystem::path program;
  std::size_t objects = 0;
  std::size_t cachedObjects = 0;
};

/// Builds in `folder`. Of a project, it leaves out the sources that cannot be used, and adds the spares that
/// the others need. Throws InputError with the compiler's own diagnostics.
Generator buildGenerator(Subject &subject, const std::filesystem::path &folder, unsigned jobs);

} // namespace allele::project
