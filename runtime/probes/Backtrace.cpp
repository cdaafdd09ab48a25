#include "runtime/probes/Backtrace.h"

#include <algorithm>
#include <link.h>
#include <span>
#include <unwind.h>

extern "C" const char __start_allele_probes[], __stop_allele_probes[];

namespace allele::probes {
namespace {

constinit std::uintptr_t loadBias = 0;
constinit std::span<const Elf64_Phdr> segments;

bool isInSegment(Range range, unsigned permission) {
  return std::ranges::any_of(segments, [&](const Elf64_Phdr &segment) {
    const Range loaded = {loadBias + segment.p_vaddr, loadBias + segment.p_vaddr + segment.p_memsz};
    return segment.p_type == PT_LOAD && (segment.p_flags & permission) != 0 && loaded.contains(range.begin) &&
           range.end <= loaded.end;
  });
}

bool isExecutablesCode(std::uintptr_t address) {
  return isInSegment({address, address}, PF_X);
}

class StackBuilder {
public:
  void add(std::uintptr_t instruction) {
    const Range ownCode = {addressOf(__start_allele_probes), addressOf(__stop_allele_probes)};
    if (!isFull() && isExecutablesCode(instruction) && !ownCode.contains(instruction))
      stack_[size_++] = static_cast<std::uint32_t>(instruction - loadBias);
  }

  /// Shared libraries keep no frame pointers. To cross them on the way to the subject takes the unwinder,
  /// which is a hundred times slower.
  Stack followFrames(std::uintptr_t frame) {
    if (size_ == 0 && !thisThread.stack.contains(frame))
      return unwind();
    while (!isFull() && frame % sizeof(frame) == 0 && thisThread.stack.contains(frame) &&
           thisThread.stack.contains(frame + sizeof(frame))) {
      const auto [callersFrame, returnAddress] = *pointerTo<std::array<std::uintptr_t, 2>>(frame);
      if (size_ == 0 && !isExecutablesCode(returnAddress))
        return unwind();
      add(returnAddress - 1);
      if (callersFrame <= frame)
        break;
      frame = callersFrame;
    }
    return stack_;
  }

  Stack unwind() {
    const Pause pause;
    _Unwind_Backtrace(
        [](_Unwind_Context *context, void *self) {
          auto &builder = *static_cast<StackBuilder *>(self);
          int isInterrupted = 0;
          const std::uintptr_t address = _Unwind_GetIPInfo(context, &isInterrupted);
          builder.add(isInterrupted != 0 ? address : address - 1);
          return builder.isFull() ? _URC_END_OF_STACK : _URC_NO_REASON;
        },
        this);
    return stack_;
  }

private:
  bool isFull() const { return size_ == stack_.size(); }

  Stack stack_ = {};
  std::size_t size_ = 0;
};

} // namespace

void findExecutable() {
  ::dl_iterate_phdr(
      [](dl_phdr_info *first, std::size_t, void *) {
        loadBias = first->dlpi_addr;
        segments = {first->dlpi_phdr, first->dlpi_phnum};
        return 1;
      },
      nullptr);
}

bool isInExecutable(Range range) {
  return isInSegment(range, PF_R);
}

Stack stackOfCaller() {
  return StackBuilder().followFrames(addressOf(__builtin_frame_address(0)));
}

Stack stackAtFault(const ucontext_t &fault) {
  const auto value = [&](int index) { return static_cast<std::uintptr_t>(fault.uc_mcontext.gregs[index]); };
  StackBuilder builder;
  if (isExecutablesCode(value(REG_RIP)))
    builder.add(value(REG_RIP));
  else if (value(REG_RIP) == value(REG_CR2) && thisThread.stack.contains(value(REG_RSP)))
    builder.add(*pointerTo<std::uintptr_t>(value(REG_RSP)) - 1); // a call through a bad pointer
  else
    return builder.unwind();
  return builder.followFrames(value(REG_RBP));
}

} // namespace allele::probes
