#include "runtime/probes/Console.h"

#include "runtime/probes/Run.h"

#include <string>

namespace allele::probes {
namespace {

constexpr std::size_t kMostCaptured = 4096;
constexpr std::size_t kMostPrinted = 64 << 10;

std::string inputText;
constinit std::string_view unreadInput;
constinit std::array<char, kMostCaptured + 1> captured = {};
constinit std::size_t capturedSize = 0;
constinit std::size_t printedSize = 0;

} // namespace

void resetConsole() {
  unreadInput = {};
  capturedSize = printedSize = 0;
}

void setInput(std::string_view text) {
  const ThreadLock lock;
  const Pause pause;
  unreadInput = inputText.assign(text);
}

std::size_t readInput(std::span<char> buffer) {
  const ThreadLock lock;
  noteEffect(ReadStdin);
  const std::size_t count = unreadInput.copy(buffer.data(), buffer.size());
  unreadInput.remove_prefix(count);
  return count;
}

void writeOutput(Device device, std::string_view text) {
  const ThreadLock lock;
  noteEffect(WroteOutput);
  printedSize += text.size();
  if (device == Device::Stdout)
    capturedSize += text.copy(captured.data() + capturedSize, captured.size() - capturedSize);
}

std::string_view standardOutput() {
  return {captured.data(), capturedSize};
}

bool isOutputExcessive() {
  return printedSize > kMostPrinted;
}

} // namespace allele::probes
