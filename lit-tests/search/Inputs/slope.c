int band(int load) {
  if (load < 2)
    return 0;
  return load / 8 == 41667 ? 2 : 1;
}
