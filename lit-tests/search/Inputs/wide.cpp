#define SETTING(name)                                                                                        \
public:                                                                                                      \
  void set_##name(int value) { name = value; }                                                               \
                                                                                                             \
private:                                                                                                     \
  int name = 0;
#define TEN(stem)                                                                                            \
  SETTING(stem##0) SETTING(stem##1) SETTING(stem##2) SETTING(stem##3) SETTING(stem##4) SETTING(stem##5)      \
  SETTING(stem##6) SETTING(stem##7) SETTING(stem##8) SETTING(stem##9)

class Valve {
  TEN(valve)
public:
  bool isTuned() const { return valve7 == 4711; }
};

class Pump {
  TEN(pump)
  Valve valve_;

public:
  Valve &valve() { return valve_; }
  bool isTuned() const { return valve_.isTuned(); }
  bool isFast() const { return pump2 / 10 == 93; }
};

class Plant {
  TEN(plant)
  Pump pump_;

public:
  Pump &pump() { return pump_; }
  int output() const {
    if (!pump_.isTuned())
      return 0;
    if (!pump_.isFast())
      return 1;
#ifdef UNSETTLED
    // No test can make this true, so the search uses its whole budget.
    if (plant4 % 2 == 2)
      return 4;
#endif
    return plant4 == -815 ? 3 : 2;
  }
};
