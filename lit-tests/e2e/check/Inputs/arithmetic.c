// DEFECT
int average(int total, int count) {
  if (count == 0)
    total = 0;
  return total / count;
}

// DEFECT
unsigned per_worker(unsigned jobs, unsigned code) {
  unsigned workers = 4;
  if ((code ^ 0x5a5a5a5au) == 0x12345678u)
    workers = 0;
  return jobs % workers;
}

static int rate_of(int tier) {
  switch (tier) {
  case 1:
    return 10;
  case 2:
    return 20;
  default:
    return 0;
  }
}

// DEFECT
int hours_for(int tier) {
  return 1000 / rate_of(tier);
}

// DEFECT
unsigned mask_of(int bits) {
  if (bits < 0 || bits > 32)
    return 0;
  if (bits == 32)
    return (1u << bits) - 1;
  return 1u << bits;
}

// DEFECT
int count_positive(const int values[3]) {
  int positive = 0;
  for (int index = 0; index < 3; index++)
    if (values[index] > 0)
      positive++;
  return 300 / positive;
}

// LOOK-ALIKE
int share_by_parity(unsigned count) {
  int parts = 0;
  if (count % 2 == 1)
    parts = 3;
  return (count & 1) ? 90 / parts : 0;
}

// LOOK-ALIKE
int share_by_mask(unsigned flags) {
  int parts = 0;
  if (flags & 0xf0)
    parts = 2;
  return (flags & 0x10) ? 90 / parts : 0;
}

// LOOK-ALIKE
int share_by_load(double load) {
  int parts = 0;
  if (load >= 0.25)
    parts = 5;
  return load > 0.75 ? 90 / parts : 0;
}

// LOOK-ALIKE
unsigned shift_by_product(unsigned teams) {
  int bits = 40;
  if (teams * (teams + 1) % 2 == 0)
    bits = 4;
  return 1u << bits;
}

// LOOK-ALIKE
int share_by_span(int first, int middle, int last) {
  int parts = 0;
  if (first < last)
    parts = 9;
  return first < middle && middle < last ? 90 / parts : 0;
}
