// Standard types are built and read through made-up callables, as far as some function needs them.
// RUN: %cxx -c -o %t.o -std=c++20 %s 2>&1 | FileCheck %s --implicit-check-not=skipped --implicit-check-not=__cxx11
#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

// CHECK-DAG: type Text std::wstring_view {{.*}} builder
// CHECK-DAG: type Sequence std::map<std::string, std::vector<int>> {{.*}} destructor builder
// CHECK-DAG: Maker pair `std::pair<std::string, std::vector<int>>($0, $1)`
// CHECK-DAG: type Sequence std::vector<int> {{.*}} builder
// CHECK-DAG: Accessor front `$0.front()` (const std::list<std::string> &) -> const std::string &
// CHECK-DAG: type Text std::string {{.*}} destructor builder viewer
std::list<std::string> keys(const std::map<std::string, std::vector<int>> &, std::wstring_view) { return {}; }

// CHECK-DAG: Maker optional `std::optional<double>()`
// CHECK-DAG: Maker optional `std::optional<double>($0)`
// CHECK-DAG: Maker variant `std::variant<int, std::string>($0)` (int)
// CHECK-DAG: Maker variant `std::variant<int, std::string>($0)` (const std::string &)
// CHECK-DAG: Maker array `std::array<char, 2>{$0, $1}`
// CHECK-DAG: Maker span `std::span<const short>($0, $1)` (const short *data, size_t size counts=$0)
// CHECK-DAG: Maker duration `std::chrono::milliseconds($0)`
// CHECK-DAG: Maker path `std::filesystem::path($0)`
// CHECK-DAG: Accessor get `std::get<1>($0)` (const std::tuple<int, bool> &) -> bool
std::tuple<int, bool> mix(std::optional<double>, std::variant<int, std::string>, std::array<char, 2>,
                          std::span<const short>, std::chrono::milliseconds, const std::filesystem::path &) {
  return {};
}

// CHECK-DAG: Maker Entry `Entry{$0, std::move($1)}` (const std::string &name, std::vector<std::unique_ptr<int>> items)
// CHECK-DAG: Maker unique_ptr `std::make_unique<int>($0)`
// CHECK-DAG: Function store `store(std::move($0))`
struct Entry {
  std::string name;
  std::vector<std::unique_ptr<int>> items;
};
void store(Entry) {}

// CHECK-DAG: Script {{.*}} `std::function<bool(const std::string &)>(script_fake_visit_accept($0, $1))`
void visit(const std::function<bool(const std::string &)> &accept) {}
