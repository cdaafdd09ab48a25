// Where there are mutants, and where there are none.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s places.cpp
// RUN: clang++ -std=c++20 %trace places.cpp %tracer -o traced
// RUN: allele mutate places.cpp --test ./traced > /dev/null
// RUN: %python %S/Inputs/mutants.py allele-report/mutation.json | FileCheck %s --implicit-check-not=places.cpp
#define NEXT(number) ((number) + 1)
constexpr int square(int side) { return side * side; }

class Form {
public:
  void setNote(int note) { note_ = note; }
  void setSize(int size) { size_ = size; } // CHECK: places.cpp:[[@LINE]]:{{.*}} to `(void)0` Killed
  int size() const { return size_; }

private:
  int note_;
  int size_ = 0;
};

class Shared {
  friend struct Reader;
  int note_ = 0;

public:
  void setNote(int note) { note_ = note; } // CHECK: places.cpp:[[@LINE]]:{{.*}} to `(void)0` Survived
};

int main(int count, char **) {
  int first;
  first = NEXT(count);
  int unread = 5;
  unread = first;
  Form form;
  Shared shared;
  return form.setNote(first), form.setSize(square(first)), shared.setNote(first), !form.size();
}
