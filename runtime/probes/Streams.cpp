// This file knows the layout of glibc's FILE, which is part of its ABI.
#include "runtime/probes/Streams.h"

#include "runtime/os/Descriptor.h"
#include "runtime/probes/Console.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"

#include <algorithm>
#include <cerrno>
#include <cwchar>
#include <iostream>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

/// The stream that was opened last. Each leads to the one before by its `_chain`.
extern "C" FILE *_IO_iter_begin();                  // NOLINT(*-naming)
extern "C" void _IO_free_backup_area(FILE *stream); // NOLINT(*-naming)

namespace allele::probes {
namespace {

/// A stream that outlives runs. It is never really closed.
class KeptStream {
public:
  explicit KeptStream(FILE *stream) : stream_(stream) {
    std::memcpy(&saved_, static_cast<void *>(stream), sizeof saved_);
  }

  const FILE *stream() const { return stream_; }

  bool isUsed() const {
    return stream_->_flags != saved_.file._flags || stream_->_mode != saved_.file._mode ||
           stream_->_IO_buf_base != saved_.file._IO_buf_base ||
           stream_->_IO_read_ptr != saved_.file._IO_read_ptr ||
           stream_->_IO_write_ptr != saved_.file._IO_write_ptr;
  }

  void restore() const {
    if (stream_->_mode > 0 || stream_->_IO_buf_base != saved_.file._IO_buf_base)
      noteEffect(ChangedProcess);
    ::__fpurge(stream_);
    if (stream_->_IO_save_base != nullptr)
      _IO_free_backup_area(stream_);
    Layout &live = *reinterpret_cast<Layout *>(stream_);
    std::memcpy(&live, &saved_, offsetof(FILE, _chain));
    live.file._fileno = saved_.file._fileno;
    live.file._offset = saved_.file._offset;
    live.file._mode = saved_.file._mode;
    live.operations = saved_.operations;
  }

  /// A run can be abandoned while it holds the lock.
  void unlock() const {
    constexpr std::size_t kLockSize = 16;
    std::memset(stream_->_lock, 0, kLockSize);
  }

private:
  struct Layout {
    FILE file; // NOLINT(misc-non-copyable-objects)
    const void *operations;
  };

  FILE *stream_;
  Layout saved_;
};

/// Holds the formatting flags, the error state, the locale and the choice of buffer.
template <typename Stream>
class KeptObject {
public:
  void keep(Stream &stream) {
    stream.fill(); // it is worked out on first use
    stream_ = &stream;
    std::memcpy(saved_.data(), stream_, sizeof(Stream));
  }

  /// Says whether it had changed.
  bool restore() const {
    if (std::memcmp(stream_, saved_.data(), sizeof(Stream)) == 0)
      return false;
    std::memcpy(stream_, saved_.data(), sizeof(Stream));
    return true;
  }

private:
  void *stream_ = nullptr;
  alignas(64) std::array<std::byte, sizeof(Stream)> saved_ = {};
};

template <typename Char>
class KeptObjects {
public:
  void keep(std::basic_istream<Char> &in, std::array<std::basic_ostream<Char> *, 3> outs) {
    in_.keep(in);
    for (std::size_t index = 0; index < outs.size(); ++index)
      outs_[index].keep(*outs[index]);
  }

  void restore() const {
    in_.restore();
    for (const auto &out : outs_)
      if (out.restore())
        noteEffect(ChangedProcess);
  }

private:
  KeptObject<std::basic_istream<Char>> in_;
  std::array<KeptObject<std::basic_ostream<Char>>, 3> outs_;
};

constinit std::vector<KeptStream> keptStreams;
constinit KeptObjects<char> narrowObjects;
constinit KeptObjects<wchar_t> wideObjects;
constinit FILE *newestBeforeRun = nullptr;

const KeptStream *findKept(const FILE *stream) {
  const auto kept = std::ranges::find(keptStreams, stream, &KeptStream::stream);
  return kept == keptStreams.end() ? nullptr : &*kept;
}

bool isOpen(const FILE *stream) {
  const FILE *open = _IO_iter_begin();
  while (open != nullptr && open != stream)
    open = open->_chain;
  return open != nullptr;
}

bool hasPendingOutput(const FILE *stream) {
  return stream->_IO_write_ptr > stream->_IO_write_base || stream->_mode > 0;
}

void giveBuffer(FILE *stream) {
  constexpr std::size_t kBufferSize = 4096;
  std::setvbuf(stream, new char[kBufferSize], _IOFBF, kBufferSize);
}

/// From now on it fails as a closed one does, until it is restored.
int pretendToClose(FILE *stream) {
  constexpr int kNoReadsOrWrites = 0x4 | 0x8;
  const bool isFlushed = std::fflush(stream) == 0;
  const bool isClosed = ::close(stream->_fileno) == 0;
  ::__fpurge(stream);
  stream->_IO_write_end = stream->_IO_write_ptr;
  stream->_flags |= kNoReadsOrWrites;
  stream->_fileno = -1;
  return isFlushed && isClosed ? 0 : EOF;
}

} // namespace

void prepareStreams() {
  ::__fpurge(stdin);
  giveBuffer(stdin);
  giveBuffer(stdout);
  std::fwide(stdout, -1); // as it is once a test program has printed anything
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  for (FILE *stream : {stdin, stdout, stderr})
    keptStreams.emplace_back(stream);
  markStreams();
}

void keepStreams() {
  for (const KeptStream &kept : keptStreams)
    kept.restore();
  for (FILE *stream = _IO_iter_begin(); stream != newestBeforeRun; stream = stream->_chain) {
    ::__fpurge(stream);
    if (stream->_IO_buf_base == nullptr)
      giveBuffer(stream);
    keptStreams.emplace_back(stream);
  }
  narrowObjects.keep(std::cin, {&std::cout, &std::cerr, &std::clog});
  wideObjects.keep(std::wcin, {&std::wcout, &std::wcerr, &std::wclog});
}

void markStreams() {
  newestBeforeRun = _IO_iter_begin();
}

void drainStandardOutput() {
  if (stdout->_IO_write_ptr <= stdout->_IO_write_base ||
      lookUpDescriptor(stdout->_fileno).device != Device::Stdout)
    return;
  writeOutput(Device::Stdout, {stdout->_IO_write_base, stdout->_IO_write_ptr});
  stdout->_IO_write_ptr = stdout->_IO_write_base;
}

bool hasStreamsToClose() {
  return _IO_iter_begin() != newestBeforeRun || hasPendingOutput(stdout) || hasPendingOutput(stderr);
}

void closeStreams() {
  // Each stream leaves the list before anything can go wrong with it. Its buffer may be in a dead frame.
  for (FILE *stream = nullptr;
       (stream = _IO_iter_begin()) != newestBeforeRun && findKept(stream) == nullptr;) {
    ::__fpurge(stream);
    std::fclose(stream);
  }
  std::fflush(stdout);
  std::fflush(stderr);
}

void restoreStreams() {
  bool wasAnyUsed = false;
  for (const KeptStream &kept : keptStreams) {
    if (current.result.ending != Ending::Returned)
      kept.unlock();
    if (kept.isUsed()) {
      kept.restore();
      wasAnyUsed = true;
    }
  }
  narrowObjects.restore();
  if (wasAnyUsed)
    wideObjects.restore();
}

void checkStream(const FILE *stream) {
  if (stream == nullptr)
    endRunAtAccess(Ending::NullDereference, 0, false);
  if (!current.hasThreads && !isOpen(stream))
    endRunAtAccess(Ending::UseAfterFree, addressOf(stream), false);
}

} // namespace allele::probes

using namespace allele::probes;

extern "C" {

void allele_set_stdin(const char *data, size_t size) {
  setInput({data, size});
  findKept(stdin)->restore();
  std::cin.clear();
}

void *allele_open_stream(const char *data, size_t size) {
  int number = -1;
  {
    const Pause pause;
    allele::os::Descriptor file(::memfd_create("stream", 0));
    if (file.isOpen() && file.writeAll({data, size}) && ::lseek(file.number(), 0, SEEK_SET) == 0)
      number = addDescriptor(Device::File, file.release());
  }
  if (number < 0)
    endRun(Ending::OutOfMemory, "opens too many files");
  return ::fdopen(number, "w+");
}

FILE *__allele_tmpfile() {
  return static_cast<FILE *>(allele_open_stream("", 0));
}
[[gnu::alias("__allele_tmpfile")]] decltype(__allele_tmpfile) __allele_tmpfile64;

// Reopening would move a kept stream to the head of libc's list, so its descriptor is replaced instead.
FILE *__allele_freopen(const char *path, const char *mode, FILE *stream) {
  checkStream(stream);
  const KeptStream *kept = findKept(stream);
  if (path == nullptr)
    return stream;
  std::fflush(stream);
  if (kept == nullptr)
    return std::freopen(path, mode, stream);
  FILE *opened = std::fopen(path, mode);
  if (opened == nullptr) {
    pretendToClose(stream);
    return nullptr;
  }
  kept->restore();
  if (::fileno(opened) == ::fileno(stream))
    opened->_fileno = -1;
  else
    ::dup2(::fileno(opened), ::fileno(stream));
  std::fclose(opened);
  return stream;
}
[[gnu::alias("__allele_freopen")]] decltype(__allele_freopen) __allele_freopen64;

// Replaced for the whole process, because the C++ library closes the subject's streams too.
[[gnu::weak]] int fclose(FILE *stream) {
  static auto *const replaced = replacedFunction<int(FILE *)>("fclose");
  if (!thisThread.isSubject)
    return replaced(stream);
  checkRead(stream, 1);
  if (!current.hasThreads && !isOpen(stream))
    endRunAtAccess(Ending::BadFree, addressOf(stream), false);
  return findKept(stream) != nullptr ? pretendToClose(stream) : replaced(stream);
}

// It would give the standard streams new buffers, from the heap of one run.
bool __allele__ZNSt8ios_base15sync_with_stdioEb(bool) {
  noteEffect(ChangedProcess);
  return true;
}

} // extern "C"
