// By default a test asserts its result and what kills a mutant, and a comparison gets its boundaries.
// RUN: %cxx -O2 %s %runtime -o %t.gen
// RUN: %t.gen %quick --executions 40000 --out %t.suite
// RUN: cat %t.suite/api/*_test.cpp > %t.text
// RUN: grep 'EXPECT_FALSE(is_hot(7341))' %t.text && grep 'EXPECT_TRUE(is_hot(7342))' %t.text
// RUN: sed -n '/\.deposit(/,/^}/p' %t.text > %t.after
// RUN: grep 'EXPECT_EQ(account.balance()' %t.after && not grep 'account.branch()' %t.after

bool is_hot(int degrees) { return degrees > 7341; }

class Account {
public:
  void deposit(unsigned char amount) { balance_ += amount; }
  int balance() const { return balance_; }
  int branch() const { return branch_; }

private:
  int balance_ = 0;
  int branch_ = 4;
};
