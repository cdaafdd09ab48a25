enum verdict { KEEP, DROP };
struct span {
  const int *items;
  int count;
};
struct span measure(int);

int apply(struct span *span, enum verdict (*step)(int), ...) { return (int)step(span->count + measure(1).count); }
