#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace allele::model {

/// The identifier that names nothing.
template <class Id>
constexpr Id kNo = static_cast<Id>(-1);

template <class Id>
constexpr bool isSet(Id id) {
  return id != kNo<Id>;
}

template <class Id>
constexpr std::size_t indexOf(Id id) {
  return static_cast<std::size_t>(id);
}

/// A vector that only its own kind of identifier can index.
template <class Id, class T>
struct Table {
  std::vector<T> rows;

  T &operator[](Id id) { return rows[indexOf(id)]; }
  const T &operator[](Id id) const { return rows[indexOf(id)]; }
  Id add(T row) {
    rows.push_back(std::move(row));
    return static_cast<Id>(rows.size() - 1);
  }
  std::size_t size() const { return rows.size(); }
  bool empty() const { return rows.empty(); }
  auto begin() { return rows.begin(); }
  auto end() { return rows.end(); }
  auto begin() const { return rows.begin(); }
  auto end() const { return rows.end(); }
  auto ids() const {
    return std::views::iota(std::size_t{0}, rows.size()) |
           std::views::transform([](std::size_t index) { return static_cast<Id>(index); });
  }

  template <class Archive>
  void serialize(Archive &archive) {
    archive(rows);
  }
};

} // namespace allele::model
