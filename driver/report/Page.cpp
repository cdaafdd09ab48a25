#include "driver/report/Page.h"

#include "driver/project/Subject.h"
#include "driver/report/Explanation.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Details.h"
#include "runtime/writer/Words.h"

#pragma clang diagnostic ignored "-Wc23-extensions"

namespace allele::report {
namespace {

namespace fs = std::filesystem;

constexpr char kPage[] = {
#embed "page/index.html" suffix(, 0)
};
constexpr char kStyle[] = {
#embed "page/style.css" suffix(, 0)
};
constexpr char kSharedScript[] = {
#embed "page/elements.js" suffix(, )
#embed "page/tokens.js" suffix(, 0)
};
constexpr char kMutantsScript[] = {
#embed "page/mutants.js" suffix(, 0)
};
constexpr char kSuspectsScript[] = {
#embed "page/suspects.js" suffix(, 0)
};
constexpr char kScript[] = {
#embed "page/results.js" suffix(, )
#embed "page/graph.js" suffix(, )
#embed "page/code.js" suffix(, )
#embed "page/overview.js" suffix(, )
#embed "page/goals.js" suffix(, )
#embed "page/findings.js" suffix(, )
#embed "page/main.js" suffix(, 0)
};

/// Null if the file is gone.
Json textAt(const fs::path &path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) ? Json(os::readText(path)) : Json();
}

/// By their paths in the suite.
Json suiteFilesOf(const Results &results) {
  std::map<std::string, Json> files;
  const auto add = [&](const std::string &path) {
    if (!files.contains(path))
      files[path] = textAt(results.folder() / path);
  };
  for (const Json &test : results.report().at("tests"))
    add(test.at("file"));
  for (const Json &fault : results.report().at("faults"))
    add(fault.at("source"));
  return files;
}

Json sourcesOf(const Results &results) {
  const Explainer explainer(results);
  Json sources = Json::array();
  for (const Json &file : results.details().at("files")) {
    const std::string path = file.at("path");
    std::map<std::string, std::string> explanations;
    for (const std::uint32_t line : explainer.frontierOf(sources.size()))
      explanations[std::to_string(line)] = *explainer.explain(sources.size(), line);
    // Another text would be coloured wrongly.
    const Json text = textAt(path);
    const bool isSame = !text.is_null() && os::digestOf(text.get_ref<const std::string &>()) ==
                                               file.at("digest").get<std::string>();
    sources.push_back(
        {{"name", project::shownPath(path)}, {"text", isSame ? text : Json()}, {"why", explanations}});
  }
  return sources;
}

/// With no '<' in it, nothing in the data can end or nest its element.
std::string embedded(const Json &data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace))
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return text;
}

std::string pageOf(const char *script, const std::string &data) {
  // The data goes in last, so that no text of the user's is taken for a slot.
  std::string page = writer::replaceAll(writer::replaceAll(kPage, "/*style*/", kStyle), "/*script*/",
                                        std::string(kSharedScript) + script);
  constexpr std::string_view kSlot = "/*data*/";
  return page.replace(page.find(kSlot), kSlot.size(), data);
}

} // namespace

std::string writePage(const Results &results) {
  Json others = Json::array();
  for (const auto &[name, title] : {std::pair{kMutantsPage, "Mutants"}, {kSuspectsPage, "Suspects"}})
    if (fs::exists(results.folder() / writer::kReportFolder / name))
      others.push_back({{"name", name}, {"title", title}});
  return pageOf(kScript, "{\"report\":" + embedded(results.report()) + ",\"details\":" +
                             embedded(results.details()) + ",\"sources\":" + embedded(sourcesOf(results)) +
                             ",\"suite\":" + embedded(suiteFilesOf(results)) +
                             ",\"otherPages\":" + embedded(others) + "}");
}

std::string writeMutantsPage(const Json &mutation) {
  return pageOf(kMutantsScript, embedded(mutation));
}

std::string writeSuspectsPage(const Json &suspects) {
  return pageOf(kSuspectsScript, embedded(suspects));
}

} // namespace allele::report
