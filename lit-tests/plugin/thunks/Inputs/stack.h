#pragma once

template <class T>
struct Stack {
  void push(const T &value) { top = value; }
  T doubled() const { return top * 2; }
  T halved() const { return doubled() / 4; }
  T top{};
};

template <class T>
T larger(T a, T b) { return a < b ? b : a; }
