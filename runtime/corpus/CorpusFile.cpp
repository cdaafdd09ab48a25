#include "runtime/corpus/CorpusFile.h"

#include "runtime/os/Files.h"

#include <nlohmann/json.hpp>

namespace allele::corpus {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr int kDeepest = 16;

} // namespace

void refuseCorpus(const std::filesystem::path &path, const std::string &cause) {
  throw std::runtime_error(path.string() + " " + cause + ". Restore it, or delete it to start afresh");
}

std::vector<Entry> readCorpus(const std::filesystem::path &path) {
  const std::string text = os::readText(path);
  try {
    const Json document = Json::parse(text, [&](int depth, Json::parse_event_t, Json &) {
      if (depth > kDeepest)
        refuseCorpus(path, "is nested more than " + std::to_string(kDeepest) + " deep");
      return true;
    });
    if (document.at("version") != kVersion)
      throw std::runtime_error(path.string() + " has format " + document.at("version").dump() +
                               ", and this Allele reads " + std::to_string(kVersion) + ": upgrade Allele");
    std::vector<Entry> entries;
    for (const Json &test : document.at("tests").get_ref<const Json::array_t &>())
      entries.push_back({test.value("name", ""), test.dump()});
    return entries;
  } catch (const Json::parse_error &error) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n');
    refuseCorpus(path, (error.byte > text.size() ? "is cut short at line " : "is not valid JSON at line ") +
                           std::to_string(line));
  } catch (const Json::exception &error) {
    refuseCorpus(path, std::string("is not a corpus: ") + error.what());
  }
}

std::string printCorpus(std::span<const Entry> entries) {
  std::string text = "{\"version\":" + std::to_string(kVersion) + ",\"tests\":[\n";
  for (const Entry &entry : entries)
    text.append(entry.json).append(&entry == &entries.back() ? "\n" : ",\n");
  return text + "]}\n";
}

} // namespace allele::corpus
