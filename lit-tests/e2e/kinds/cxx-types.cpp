// Standard types, overloads, operators, templates and inheritance.
// RUN: rm -rf %t && allele gen %quick --executions 40000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: cat %t/api/*.cpp | FileCheck %s
// SUM: branches 100%{{.*}} 0 faults
// CHECK-DAG: std::make_unique<
// CHECK-DAG: EXPECT_THROW({{.*}}, shop::Empty)
#include <functional>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shop {

struct Empty {};
struct Item {
  std::string name;
  int price;
};

class Discount {
public:
  virtual ~Discount() = default;
  virtual int percent() const = 0;
};

class Basket {
public:
  Basket &operator+=(const Item &item) {
    items_.push_back(item);
    return *this;
  }
  void use(std::unique_ptr<Discount> discount) {
    if (discount)
      discount_ = std::move(discount);
  }
  const Item &first() const { return items_.empty() ? throw Empty() : items_[0]; }
  bool isFree() const { return discount_ && discount_->percent() == 100; }
  int find(std::string_view name) const { return name == "tea" ? 1 : 0; }
  int find(long code, bool isExact = true) const { return isExact && code == 4 ? 1 : 0; }

private:
  std::vector<Item> items_;
  std::unique_ptr<Discount> discount_;
};

template <class T>
struct Range {
  T low, high;
  bool isEmpty() const { return high < low ? true : false; }
};
template struct Range<double>;

std::optional<int> stock(const std::map<std::string, int> &shelf) {
  const auto found = shelf.find("tea");
  return found == shelf.end() ? std::nullopt : std::optional(found->second);
}
int kind(const std::variant<int, std::string> &value) { return value.index() == 1 ? 1 : 0; }
int ask(const std::function<int()> &source) { return source && source() == 12 ? 1 : 0; }
void echo(std::istream &in, std::ostream &out) { out << (in.get() == '!' ? "loud" : "quiet"); }

} // namespace shop
