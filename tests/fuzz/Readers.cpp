// libFuzzer's target for the reader that ALLELE_READER names. Each may refuse its input, and do nothing
// worse.
#include "driver/cli/SettingsFile.h"
#include "runtime/app/HintFile.h"
#include "runtime/contracts/RuleFile.h"
#include "runtime/corpus/Codec.h"
#include "runtime/os/Files.h"
#include "runtime/os/TemporaryFolder.h"
#include "tests/unit/Sketch.h"

#include <fstream>

namespace allele {
namespace {

const model::Program &sampleProgram() {
  static const model::Program kProgram = [] {
    Sketch sketch({.source = "/code.c"});
    const TypeId point = sketch.record("point", 16, {{"x", sketch.integer}, {"name", sketch.string}});
    const TypeId handle = sketch.pointer(sketch.object("canvas"));
    sketch.function("make", handle, {{"data", sketch.pointer(sketch.byte)}, {"size", sketch.size}});
    sketch.function("draw", sketch.integer,
                    {{"on", handle}, {"at", sketch.pointer(point)}, {"scale", sketch.real}});
    sketch.function("name", sketch.nothing, {{"words", sketch.pointer(sketch.string)}});
    sketch.function("drop", sketch.nothing, {{"on", handle}});
    return sketch.program;
  }();
  return kProgram;
}

std::filesystem::path asFile(std::string_view text) {
  static const os::TemporaryFolder kFolder;
  std::ofstream(kFolder.path() / "input", std::ios::binary) << text;
  return kFolder.path() / "input";
}

void readCorpus(std::string_view text) {
  static const corpus::Codec kCodec(sampleProgram(), {});
  for (const corpus::Entry &entry : corpus::readCorpus(asFile(text)))
    if (const corpus::StoredTest stored = kCodec.decode(entry);
        stored.misfit.empty() && !kCodec.decode(kCodec.encode(stored.observed.test)).misfit.empty())
      std::abort();
}

void readRules(std::string_view text) {
  const contracts::RuleFile file = contracts::parseRules(sampleProgram(), text, "rules.txt");
  const contracts::Contracts contracts(sampleProgram(), file.rules);
  printRules(sampleProgram(), file, file.rules);
}

const std::map<std::string, void (*)(std::string_view)> kReaders = {
    {"code", [](std::string_view bytes) { encode(model::decodeCode(bytes)); }},
    {"interface", [](std::string_view bytes) { encode(model::decodeInterface(bytes)); }},
    {"corpus", readCorpus},
    {"rules", readRules},
    {"hints", [](std::string_view text) { app::parseHints(sampleProgram(), text, "hints.txt"); }},
    {"settings", [](std::string_view text) { cli::readSettings(asFile(text)); }}};

} // namespace
} // namespace allele

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) { // NOLINT(*-identifier-naming)
  static const auto kRead = allele::kReaders.at(std::getenv("ALLELE_READER"));
  try {
    kRead({data, size});
  } catch (const std::runtime_error &) {
    return 0;
  } catch (const std::invalid_argument &) {
    return 0;
  }
  return 0;
}
