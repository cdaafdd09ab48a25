#include "runtime/os/Channel.h"
#include "runtime/os/Files.h"
#include "runtime/os/Process.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/SharedMemory.h"
#include "runtime/os/TemporaryFolder.h"

#include <csignal>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <random>
#include <sys/socket.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
#include <utime.h>

namespace allele::os {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
namespace fs = std::filesystem;

int waitForEver() {
  return ::pause();
}

TEST(Files, KeepEveryByteAndLeaveNoDraft) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "é a" / "file";
  writeFile(path, "a longer text");
  writeFile(path, std::string("a\0\r\n", 4));
  EXPECT_EQ(readFile(path), std::string("a\0\r\n", 4));
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
}

TEST(Files, ErrorsNameThePathAndTheCause) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { readFile(folder.path() / "absent"); },
              ThrowsMessage<std::system_error>(AllOf(HasSubstr("absent"), HasSubstr("No such file"))));
  EXPECT_THAT([&] { readFile(folder.path()); },
              ThrowsMessage<std::system_error>(HasSubstr("Is a directory")));
  writeFile(folder.path() / "file", "");
  EXPECT_THAT([&] { writeFile(folder.path() / "file" / "child", ""); },
              ThrowsMessage<std::system_error>(HasSubstr("file/child")));
}

TEST(TemporaryFolder, GoesWithLockedFoldersButNotWithWhatLinksLeadTo) {
  const TemporaryFolder other;
  writeFile(other.path() / "kept", "");
  fs::path path;
  {
    const TemporaryFolder folder;
    path = folder.path();
    writeFile(path / "locked" / "file", "");
    fs::permissions(path / "locked", fs::perms::none);
    fs::create_directory_symlink(other.path(), path / "link");
  }
  EXPECT_FALSE(fs::exists(path));
  EXPECT_TRUE(fs::exists(other.path() / "kept"));
}

TEST(Process, GetsItsArgumentsInputFolderAndEnvironment) {
  const TemporaryFolder folder;
  const ProcessResult result =
      run({.arguments = {"sh", "-c", R"(cat; pwd; echo "$0 $GREETING" >&2; exit 3)", "$x;"},
           .folder = folder.path(),
           .environment = {{"GREETING", "hello"}},
           .input = "in "});
  EXPECT_EQ(result.output, "in " + folder.path().string() + "\n");
  EXPECT_EQ(result.errors, "$x; hello\n");
  EXPECT_EQ(result.describe(), "exit status 3");
}

TEST(Process, MergesItsStreamsInOrder) {
  EXPECT_EQ(run({.arguments = {"sh", "-c", "echo a; echo b >&2; echo c"}, .output = Output::Merge}).output,
            "a\nb\nc\n");
}

TEST(Process, NamesAMissingProgram) {
  EXPECT_THAT([] { run({.arguments = {"allele-absent"}}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("allele-absent: it is not installed")));
}

TEST(Process, IsKilledAtItsTimeLimit) {
  const ProcessResult result = run({.arguments = {"sleep", "100"}, .timeLimit = 10ms});
  EXPECT_TRUE(result.timedOut);
  EXPECT_FALSE(result.succeeded());
}

TEST(Process, RunsInTheBackgroundUntilKilled) {
  Process child = Process::fork(waitForEver);
  EXPECT_FALSE(child.poll());
  child.kill();
  EXPECT_EQ(child.wait().signal, SIGKILL);
}

TEST(Process, DiesWithItsParent) {
  auto [ours, theirs] = Channel::makePair();
  Process parent = Process::fork([&] {
    const Process child = Process::fork([&] { return theirs.send("ready") ? waitForEver() : 1; });
    return waitForEver();
  });
  theirs.close();
  EXPECT_EQ(ours.receive(), "ready");
  parent.kill();
  EXPECT_EQ(ours.receive(), std::nullopt);
}

TEST(SharedMemory, ShowsAChildsWrites) {
  const SharedMemory<int> numbers(2);
  EXPECT_EQ(Process::fork([&] { return numbers[1] = 7; }).wait().status, 7);
  EXPECT_THAT(std::span(numbers.get(), numbers.size()), ElementsAre(0, 7));
}

TEST(Channel, CarriesMessagesOfAnySizeWhileBothSidesSend) {
  auto [ours, theirs] = Channel::makePair();
  const Process echo = Process::fork([&] {
    while (const auto message = theirs.receive())
      theirs.send(*message);
    return 0;
  });
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::vector<std::string> messages;
  for (int bits = 0; bits <= 21; ++bits)
    ASSERT_TRUE(ours.send(messages.emplace_back(random() % (1U << bits), static_cast<char>(bits))));
  for (const std::string &message : messages)
    EXPECT_TRUE(ours.receive() == message);
}

TEST(Channel, PollFindsMessagesAndEnds) {
  auto [quiet, quietPeer] = Channel::makePair();
  auto [busy, busyPeer] = Channel::makePair();
  const std::array channels = {&quiet, &busy};
  EXPECT_THAT(Channel::poll(channels, 1ms), ElementsAre());
  EXPECT_EQ(busy.tryReceive(), std::nullopt);
  busyPeer.send("last");
  busyPeer.close();
  EXPECT_THAT(Channel::poll(channels), ElementsAre(1));
  EXPECT_FALSE(busy.isEnded());
  EXPECT_EQ(busy.tryReceive(), "last");
  EXPECT_THAT(Channel::poll(channels), ElementsAre(1));
  EXPECT_TRUE(busy.isEnded());
  EXPECT_FALSE(busy.send("too late"));
}

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  const TemporaryFolder folder;
  for (const char *saved : {"a\n\nb\n", "\uFEFFa\r\n\r\nb\r\n", "a\r\rb\r"}) {
    writeFile(folder.path() / "text", saved);
    EXPECT_EQ(readText(folder.path() / "text"), "a\n\nb\n");
  }
}

class Sandbox : public testing::Test {
protected:
  Sandbox() { writeFile(canary, "alive"); }

  bool worksInWorker(const std::function<bool()> &action) const {
    const ProcessResult result = Process::fork([&] {
                                   enterSandbox(SandboxProfile::Worker, std::array{inside.path()});
                                   return action() ? 0 : 1;
                                 }).wait();
    EXPECT_LE(result.status, 1);
    return result.succeeded();
  }

  TemporaryFolder inside;
  TemporaryFolder outside;
  fs::path canary = outside.path() / "canary";
};

TEST_F(Sandbox, LetsAWorkerDoItsJob) {
  ASSERT_EQ(whySandboxIsUnavailable(), std::nullopt);
  auto [ours, theirs] = Channel::makePair();
  EXPECT_TRUE(worksInWorker([&] {
    std::thread([&] { writeFile(inside.path() / "a" / "b", readFile(canary)); }).join();
    return ::open("/dev/null", O_WRONLY | O_TRUNC) >= 0 && theirs.send(readFile(inside.path() / "a" / "b")) &&
           emptyFolder(inside.path());
  }));
  EXPECT_EQ(ours.tryReceive(), "alive");
}

TEST_F(Sandbox, ProtectsFilesOutside) {
  const char *path = canary.c_str();
  const fs::path moved = inside.path() / "moved";
  EXPECT_FALSE(worksInWorker([&] { return ::open(path, O_WRONLY) >= 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::open(path, O_RDONLY | O_TRUNC) >= 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::truncate(path, 0) == 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::unlink(path) == 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::rename(path, moved.c_str()) == 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::link(path, moved.c_str()) == 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::fchmod(::open(path, O_RDONLY), 0) == 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::utime(path, nullptr) == 0; }));
  EXPECT_FALSE(worksInWorker([&] { return ::mkdir((outside.path() / "new").c_str(), 0700) == 0; }));
  EXPECT_EQ(readFile(canary), "alive");
}

TEST_F(Sandbox, DropsPrivileges) {
  fs::permissions(canary, fs::perms::none);
  EXPECT_FALSE(worksInWorker([&] { return ::open(canary.c_str(), O_RDONLY) >= 0; }));
}

TEST_F(Sandbox, KeepsAWorkerFromSocketsStrangersAndPrograms) {
  Process bystander = Process::fork(waitForEver);
  EXPECT_FALSE(worksInWorker([&] { return ::kill(bystander.id(), SIGKILL) == 0; }));
  EXPECT_FALSE(worksInWorker([] { return ::socket(AF_INET, SOCK_DGRAM, 0) >= 0; }));
  EXPECT_FALSE(worksInWorker([] { return ::execlp("true", "true", nullptr) == 0; }));
  EXPECT_FALSE(bystander.poll());
}

TEST_F(Sandbox, ConfinesAProgramAndItsChildren) {
  Process bystander = Process::fork(waitForEver);
  const ProcessResult result = run({.arguments = {"sh", "-c", R"(cat "$0" > copy; rm -f "$0"; kill -9 "$1")",
                                                  canary, std::to_string(bystander.id())},
                                    .folder = inside.path(),
                                    .sandbox = {{inside.path()}}});
  EXPECT_FALSE(result.succeeded());
  EXPECT_EQ(readFile(inside.path() / "copy"), "alive");
  EXPECT_TRUE(fs::exists(canary));
  EXPECT_FALSE(bystander.poll());
}

} // namespace
} // namespace allele::os
