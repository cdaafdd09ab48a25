// An abstract parameter gets the subject's own subclasses, and a scripted one.
// RUN: %cxx -c -o %t.o %s 2>&1 | FileCheck %s --implicit-check-not=FakeSealed
// RUN: %cxx -c -o %t.o -std=c++11 %s 2>&1 | FileCheck %s --check-prefix=CXX11
#include <memory>

namespace io {
struct Sink {
  virtual ~Sink() = default;
  virtual bool write(const char *text) noexcept = 0;
  virtual const Sink *next() const = 0;
  virtual explicit operator bool() const = 0;
  virtual void flush() {}
};
struct Tee : Sink {
  explicit Tee(int) {}
  bool write(const char *) noexcept override { return true; }
  const Sink *next() const override { return this; }
  explicit operator bool() const override { return true; }
};
} // namespace io

class Sealed {
  Sealed();
  virtual void run() = 0;
};

void attach(std::unique_ptr<io::Sink>, Sealed *) {}

// CHECK-DAG: Maker unique_ptr `std::make_unique<io::Tee>($0)` (int) -> std::unique_ptr<io::Sink>
// CHECK-DAG: Maker unique_ptr `std::make_unique<FakeIoSink>()` () -> std::unique_ptr<io::Sink>
// CHECK-DAG: Constructor FakeIoSink `` () -> FakeIoSink
// CHECK-DAG: Script script_FakeIoSink_write {{.*}} (const bool *results, size_t count counts=$0) -> void
// CHECK: class FakeIoSink final : public io::Sink {
// CHECK: bool write(const char *) noexcept override {
// CHECK: const io::Sink *next() const override {
// CHECK: {{^}}  operator bool() const override {
// CHECK-NOT: flush

// CXX11: `std::unique_ptr<io::Sink>(new io::Tee($0))`
