#include "runtime/writer/Support.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

namespace allele::writer {
namespace {

constexpr char kAllocation[] = {
#embed "support/allocation.c" suffix(, 0)
};
constexpr char kCTestHeader[] = {
#embed "support/c_test.h" suffix(, 0)
};
constexpr char kCTest[] = {
#embed "support/c_test.cpp" suffix(, 0)
};
constexpr char kEnvironmentHeader[] = {
#embed "support/environment.h" suffix(, 0)
};
constexpr char kEnvironment[] = {
#embed "support/environment.c" suffix(, 0)
};
constexpr char kIsolationHeader[] = {
#embed "support/isolation.h" suffix(, 0)
};
constexpr char kIsolation[] = {
#embed "support/isolation.cpp" suffix(, 0)
};

} // namespace

void addSupport(Project &project, Executable &executable, const Requirements &needs, bool isReproducer) {
  executable.includesSource |= model::isSet(needs.home);
  const auto addSource = [&](const std::string &path, const char *text) {
    project.files[path] = text;
    executable.support.insert(path);
  };
  if (!isReproducer && needs.language == model::Language::C) {
    project.files["support/c_test.h"] = kCTestHeader;
    addSource("support/c_test.cpp", kCTest);
  }
  if (!isReproducer && needs.isIsolated) {
    project.files["support/isolation.h"] = kIsolationHeader;
    addSource("support/isolation.cpp", kIsolation);
  }
  if (needs.usesEnvironment || (isReproducer && needs.isIsolated)) {
    project.files["support/environment.h"] = kEnvironmentHeader;
    addSource("support/environment.c", kEnvironment);
  }
  if (needs.failsAllocations)
    addSource(kAllocationSupport, kAllocation);
}

} // namespace allele::writer
