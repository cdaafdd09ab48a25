#include "runtime/writer/Problems.h"

#include "runtime/writer/SourceText.h"
#include "runtime/writer/Support.h"
#include "runtime/writer/TestBody.h"
#include "runtime/writer/Title.h"

namespace allele::writer {
namespace {

using model::Language;
using sequence::Problem;

std::string targetName(const Problem &fault) {
  const std::string function = snakeCase(wordsOfFunction(fault.function));
  return plainStem(snakeCase(wordsOf(fault.kind)) + "_in_" +
                   (function.empty() ? plainStem(fault.file) : function));
}

std::string heading(const Problem &fault, const std::string &target, Language language) {
  const std::string lines[] = {
      fault.kind + (fault.function.empty() ? "" : " in " + fault.function) + " at " +
          placeName(fault.file, fault.line),
      "To see it, run this in the suite's folder:",
      fault.kind == kUninitialisedRead
          ? "  export CC=clang CXX=clang++; flags='-g -fsanitize=memory'"
          : "  flags='-g -fsanitize=address,undefined -fno-sanitize-recover=all'",
      "  cmake -B build-faults -DCMAKE_C_FLAGS=\"$flags\" -DCMAKE_CXX_FLAGS=\"$flags\"",
      "  cmake --build build-faults --target " + target,
      "  build-faults/" + target,
  };
  std::string text;
  for (const std::string &line : lines)
    text += commentLine(line, language);
  return text + (fault.reproducer.check
                     ? commentLine("It aborts since " + fault.reproducer.check->description, language)
                     : "");
}

std::string sanitizerOptions(const Problem &fault, Language language) {
  const bool isLeak = fault.kind == "leak";
  return commentLine(isLeak ? "A stale pointer on the stack must not hide the leak."
                            : "A failed assertion or a trap gets a report too.",
                     language) +
         (language == Language::C ? "" : "extern \"C\" ") +
         (isLeak ? "const char *__lsan_default_options(void) { return \"use_stacks=0:use_registers=0\"; }\n\n"
                 : "const char *__asan_default_options(void) { return \"handle_abort=1:handle_sigill=1\"; "
                   "}\n\n");
}

std::string writeMain(const model::Program &program, const Requirements &needs, const std::string &body) {
  const std::string parameters = needs.language == Language::C ? "(void)" : "()";
  std::string text = "int main" + parameters + " {\n";
  if (model::isSet(needs.home) && !mainOf(program, needs.home).empty())
    text =
        "int reproducer_main" + parameters + " __asm__(\"main\");\nint reproducer_main" + parameters + " {\n";
  if (needs.isIsolated)
    text += layOut("allele_enter_scratch_folder();");
  return text + body + layOut("return 0;") + "}\n";
}

} // namespace

void addReproducers(Project &project, const Subject &subject, const std::vector<Problem> &faults) {
  const model::Program &program = subject.program;
  std::set<std::string> taken;
  for (const Problem &fault : faults) {
    Requirements needs = requirementsOf(program, fault.reproducer);
    TestBody body = writeBody(program, subject.vocabulary, fault.reproducer, styleOf(program, needs, true));
    needs.includes.merge(body.includes);

    Executable &reproducer = project.reproducers.emplace_back(claimName(targetName(fault), taken));
    const std::string path = "faults/" + reproducer.name + extensionOf(needs.language);
    reproducer.sources.push_back({path, flagsOfTest(program, needs)});
    addSupport(project, reproducer, needs, true);
    project.files[path] = heading(fault, reproducer.name, needs.language) +
                          writePreamble(subject, needs, true) + sanitizerOptions(fault, needs.language) +
                          writeMain(program, needs, body.text);
  }
}

void addMisuses(Project &project, const Subject &subject, const std::vector<Problem> &misuses) {
  if (misuses.empty())
    return;
  std::string text =
      "# Probable misuse\n\n"
      "These calls fail, but each breaks a rule that callers seem to be expected to keep. If the\n"
      "rule is wrong, correct it in `rules.txt` and generate again to get a reproducer.\n";
  for (const Problem &misuse : misuses) {
    const Requirements needs = requirementsOf(subject.program, misuse.reproducer);
    const TestBody body = writeBody(subject.program, subject.vocabulary, misuse.reproducer,
                                    styleOf(subject.program, needs, true));
    // Four spaces in all make a block of code that no text in it can end.
    text += "\n## " + describeProblem(misuse) + "\n\nRule: " + markdownCode(misuse.rule) + "\n\n  " +
            replaceAll(body.text, "\n ", "\n   ");
  }
  project.files["misuses.md"] = text;
}

std::string describeProblem(const Problem &problem) {
  return problem.kind + (problem.function.empty() ? "" : " in " + markdownCode(problem.function)) + " at " +
         markdownCode(placeName(problem.file, problem.line));
}

} // namespace allele::writer
