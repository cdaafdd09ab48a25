#include "driver/change/Comparison.h"

#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "runtime/os/Files.h"

namespace allele::change {

namespace fs = std::filesystem;

Comparison::Comparison(std::vector<project::Source> units, const fs::path &work, unsigned jobs)
    : units_(std::move(units)), work_(work), jobs_(jobs) {
  now_ = compile({});
}

std::vector<fs::path> Comparison::compile(const Overlay &overlay) {
  std::vector<std::string> step = {"-E"};
  for (const auto &[path, text] : overlay) {
    const fs::path stand = work_ / ("text" + std::to_string(step.size()));
    os::writeFile(stand, text.value_or("#error\n"));
    step.insert(step.end(), {"-Xclang", "-remap-file", "-Xclang", path.string() + ';' + stand.string()});
  }
  std::vector<os::Command> preprocessing;
  for (const project::Source &unit : units_) {
    os::Command &command = preprocessing.emplace_back(unit.compilation(step));
    command.arguments.insert(command.arguments.end(), {"-o", work_ / std::to_string(preprocessing.size())});
  }

  std::vector<fs::path> bitcode;
  std::vector<os::Command> compilations;
  for (const os::ProcessResult &result : project::runAll(preprocessing, jobs_)) {
    const project::Source &unit = units_[bitcode.size()];
    bitcode.emplace_back();
    if (!result.succeeded())
      continue;
    // By a name that is the same in every run, the cache finds it again.
    const fs::path text = work_ / std::to_string(bitcode.size());
    const std::string name = os::digestOf(os::readFile(text) + std::to_string(bitcode.size()));
    bitcode.back() = work_ / (name + ".bc");
    if (fs::exists(bitcode.back()))
      continue;
    const bool isC = unit.language == project::Language::C;
    fs::rename(text, work_ / (name + (isC ? ".i" : ".ii")));
    os::Command &command =
        compilations.emplace_back(os::Command{.arguments = {cache_.launcher(), project::cCompiler()},
                                              .folder = work_,
                                              .environment = cache_.environment()});
    command.arguments.insert(command.arguments.end(), unit.flags.begin(), unit.flags.end());
    command.arguments.insert(command.arguments.end(), {"-Wno-everything", "-O0", "-emit-llvm", "-c",
                                                       name + (isC ? ".i" : ".ii"), "-o", name + ".bc"});
  }
  project::runAll(compilations, jobs_);
  for (std::size_t unit = 0; unit < units_.size(); ++unit)
    if (!fs::exists(bitcode[unit])) {
      bitcode[unit].clear();
      failures_.insert(units_[unit].path);
    }
  return bitcode;
}

void Comparison::addVersion(const Overlay &overlay) {
  const auto outlineOf = [](const fs::path &path) {
    return path.empty() ? Outline() : readOutline(path, true);
  };
  const std::vector<fs::path> then = overlay.empty() ? now_ : compile(overlay);
  for (std::size_t unit = 0; unit < units_.size(); ++unit) {
    if (then[unit] == now_[unit])
      continue;
    Outline before = outlineOf(then[unit]);
    for (const auto &[symbol, definition] : outlineOf(now_[unit]))
      if (const auto earlier = before.extract(symbol);
          !earlier || earlier.mapped().fingerprint != definition.fingerprint)
        changed_.insert(symbol);
    for (const auto &[symbol, definition] : before)
      changed_.insert(symbol);
  }
}

Outline Comparison::outline(const std::function<bool(const project::Source &)> &takes) const {
  Outline all;
  for (std::size_t unit = 0; unit < units_.size(); ++unit)
    if (!now_[unit].empty() && takes(units_[unit]))
      for (auto &[symbol, definition] : readOutline(now_[unit], false)) {
        all[symbol].isFunction |= definition.isFunction;
        all[symbol].uses.merge(definition.uses);
      }
  return all;
}

Symbols withUsers(const Outline &outline, Symbols symbols,
                  const std::function<bool(const std::string &)> &passesOn) {
  std::map<std::string_view, std::vector<std::string>> users;
  for (const auto &[symbol, definition] : outline)
    for (const std::string &used : definition.uses)
      users[used].push_back(symbol);
  for (std::vector<std::string> pending(symbols.begin(), symbols.end()); !pending.empty();) {
    const std::string symbol = std::move(pending.back());
    pending.pop_back();
    if (const auto found = users.find(symbol); found != users.end() && passesOn(symbol))
      for (const std::string &user : found->second)
        if (symbols.insert(user).second)
          pending.push_back(user);
  }
  return symbols;
}

} // namespace allele::change
