#include "driver/verify/Blame.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <utility>

namespace allele::verify {
namespace {

constexpr std::size_t kNowhere = std::string::npos;

std::vector<std::string> linesOf(const std::string &text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    lines.push_back(std::move(line));
  return lines;
}

/// What follows the marker at `place`, up to the first of `ends`.
std::string textAfter(const std::string &text, std::size_t place, std::string_view marker, const char *ends) {
  const std::size_t start = place + marker.size();
  return text.substr(start, text.find_first_of(ends, start) - start);
}

/// An error, with the notes that follow it.
struct Diagnostic {
  std::string message;
  std::vector<std::string> lines;
};

std::vector<Diagnostic> diagnosticsIn(const std::string &log) {
  constexpr std::string_view kError = "error: ";
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> includers;
  for (const std::string &line : linesOf(log)) {
    if (constexpr std::string_view kIncluded = "In file included from "; line.starts_with(kIncluded)) {
      includers.push_back(line.substr(kIncluded.size()));
    } else if (line.starts_with(' ')) {
      continue; // quoted source
    } else if (const std::size_t place = line.find(kError); place != kNowhere) {
      diagnostics.push_back({line.substr(place + kError.size()), std::exchange(includers, {})});
      diagnostics.back().lines.push_back(line);
    } else if (!diagnostics.empty() && line.find(": note: ") != kNowhere) {
      diagnostics.back().lines.push_back(line);
      includers.clear();
    }
  }
  return diagnostics;
}

bool mentions(const Diagnostic &diagnostic, const TestPlace &test, bool anywhereInFile) {
  const std::string prefix = test.file.string() + ":";
  return std::ranges::any_of(diagnostic.lines, [&](const std::string &line) {
    if (!line.starts_with(prefix))
      return false;
    const unsigned long number = std::strtoul(&line[prefix.size()], nullptr, 10);
    return anywhereInFile || (number >= test.firstLine && number <= test.lastLine);
  });
}

Blame blameDiagnostics(const std::vector<Diagnostic> &diagnostics, const std::vector<TestPlace> &tests,
                       bool wholeFiles) {
  Blame blame;
  for (const Diagnostic &diagnostic : diagnostics)
    for (const TestPlace &test : tests)
      if (mentions(diagnostic, test, wholeFiles))
        blame.try_emplace(test.name, "does not compile: " + diagnostic.message);
  return blame;
}

/// The linker names the function that holds a reference, on the line before.
Blame blameUndefinedSymbols(const std::string &log, const std::vector<TestPlace> &tests) {
  constexpr std::string_view kFunction = "in function `";
  Blame blame;
  std::string function;
  for (const std::string &line : linesOf(log)) {
    if (const std::size_t place = line.find(kFunction); place != kNowhere)
      function = textAfter(line, place, kFunction, ":'");
    const std::size_t place = line.find("undefined reference to ");
    if (place == kNowhere)
      continue;
    for (const TestPlace &test : tests) {
      std::string type = test.name + "_Test";
      std::ranges::replace(type, '.', '_');
      if (function == type)
        blame.try_emplace(test.name, "does not link: " + line.substr(place));
    }
  }
  return blame;
}

constexpr std::string_view kStarted = "[ RUN      ] ";

/// The test in which the program ended, even if with a status of zero.
std::optional<std::string> unfinishedTest(const std::string &output) {
  const std::size_t start = output.rfind(kStarted);
  if (start == kNowhere || output.find("[==========] ", start) != kNowhere)
    return std::nullopt;
  return textAfter(output, start, kStarted, "\n");
}

bool hasPassed(const os::ProcessResult &result) {
  return result.succeeded() && !unfinishedTest(result.output);
}

std::string causeOf(const os::ProcessResult &result) {
  const std::string finding = sanitizerFinding(result.output);
  return finding.empty() ? "ends its program: " + result.describe() : "trips a sanitizer: " + finding;
}

Blame blameNamedTests(const os::ProcessResult &result, const Names &tests) {
  const std::string &output = result.output;
  const std::optional<std::string> unfinished = unfinishedTest(output);
  Blame blame;
  for (const std::string &test : tests) {
    if (const std::size_t end = output.find("[  FAILED  ] " + test + " ("); end != kNowhere) {
      const std::size_t start = std::min(output.rfind(kStarted, end), end);
      const std::string finding = sanitizerFinding(output.substr(start, end - start));
      blame[test] = finding.empty() ? "fails an assertion" : "trips a sanitizer: " + finding;
    } else if (test == unfinished) {
      blame[test] = causeOf(result);
    }
  }
  return blame;
}

Names joined(Names first, const Names &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// `innocent` passes, and with `suspects` it gave `failure`.
void halve(const Names &suspects, const Names &innocent, const os::ProcessResult &failure,
           const RunTests &run, Blame &blame) {
  if (suspects.size() == 1) {
    blame[suspects.front()] = causeOf(failure);
    return;
  }
  const auto middle = suspects.begin() + std::ssize(suspects) / 2;
  const Names left(suspects.begin(), middle);
  const Names right(middle, suspects.end());
  const std::size_t blamedBefore = blame.size();
  for (const Names &half : {left, right})
    if (const os::ProcessResult result = run(joined(innocent, half)); !hasPassed(result))
      halve(half, innocent, result, run, blame);
  if (blame.size() == blamedBefore) // it takes a test from each half
    halve(right, joined(innocent, left), failure, run, blame);
}

Blame blameSilentFailure(const os::ProcessResult &failure, const Names &tests, const RunTests &run) {
  Blame blame;
  if (const os::ProcessResult idle = run({}); hasPassed(idle))
    halve(tests, {}, failure, run, blame);
  else
    for (const std::string &test : tests)
      blame[test] = "the subject, before or after all tests, " + causeOf(idle);
  return blame;
}

} // namespace

// Errors outside tests often follow from one inside, so whole files are blamed last.
Blame blameBuild(const std::string &log, const std::vector<TestPlace> &tests) {
  const std::vector<Diagnostic> diagnostics = diagnosticsIn(log);
  Blame blame = blameDiagnostics(diagnostics, tests, false);
  blame.merge(blameUndefinedSymbols(log, tests));
  return blame.empty() ? blameDiagnostics(diagnostics, tests, true) : blame;
}

Blame blameRun(Names tests, const RunTests &run) {
  Blame blame;
  while (!tests.empty()) {
    const os::ProcessResult result = run(tests);
    if (hasPassed(result))
      break;
    Blame found = blameNamedTests(result, tests);
    blame.merge(found.empty() ? blameSilentFailure(result, tests, run) : std::move(found));
    std::erase_if(tests, [&blame](const std::string &test) { return blame.contains(test); });
  }
  return blame;
}

std::string sanitizerFinding(const std::string &output) {
  if (output.find("ERROR: LeakSanitizer: ") != kNowhere)
    return "leak";
  for (const std::string_view marker :
       {"SUMMARY: AddressSanitizer: ", "SUMMARY: UndefinedBehaviorSanitizer: ", "SUMMARY: MemorySanitizer: "})
    if (const std::size_t place = output.find(marker); place != kNowhere)
      return textAfter(output, place, marker, " \n");
  return "";
}

} // namespace allele::verify
