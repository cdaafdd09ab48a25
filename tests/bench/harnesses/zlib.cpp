// Call-sequence harness: deflate, inflate, inflateBack, gz* (on a memfd), utilities, and allocation failure.
#include "zlib.h"
#include "tape.h"
#include <sys/mman.h>
#include <unistd.h>
static int fuse;
static unsigned char out[1 << 17], out2[1 << 16], win[1 << 15];
static void *za(void *, uInt n, uInt s) {
  return fuse && !--fuse ? nullptr : calloc(n, s);
}
static void zf(void *, void *p) {
  free(p);
}
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  static int fd = memfd_create("gz", 0);
  static std::string path = "/proc/self/fd/" + std::to_string(fd);
  Tape t(d, n);
  int mode = t.u8();
  z_stream s = {}, c = {};
  fuse = 0;
  unsigned char ex[8] = "extra", nm[8] = "name", cm[8] = "note";
  gz_header h = {};
  unsigned u;
  int v;
  if (mode & 8) {
    s.zalloc = za;
    s.zfree = zf;
    fuse = t.u8() % 12;
  }
  if (mode & 16) {
    h.extra = ex;
    h.extra_len = h.extra_max = 5;
    h.name = nm;
    h.name_max = 7;
    h.comment = cm;
    h.comm_max = 7;
    h.hcrc = h.text = mode & 32;
  }
  auto data = [&]() -> const std::string & {
    int k = t.u8();
    t.str(0xaa);
    std::string &z = t.keep.back();
    if (k >= 248)
      for (k &= 7; k-- >= 0 && z.size() < 40000;)
        z += z;
    return z;
  };
  auto feed = [&] {
    auto &z = data();
    s.next_in = (Bytef *)z.data();
    s.avail_in = z.size();
  };
#define STEPS for (int step = 0; step < 16 && t.more(); step++)
  switch (mode & 7) {
  case 0:
  case 1: {
    int l = t.i8() % 11, w = t.i8() % 33, m = t.u8() % 11, st = t.u8() % 6;
    deflateInit2(&s, l, mode & 64 ? 0 : 8, w, m, st);
    s.next_out = out;
    STEPS {
      int x = t.u8();
      if (s.next_out > out + 65536)
        break;
      switch (x % 12) {
      case 0:
      case 1:
        feed(); // fall through
      case 2:
        s.avail_out = x & 128 ? t.u8() : 60000;
        deflate(&s, t.i8() % 7);
        break;
      case 3:
        s.avail_out = t.u8();
        l = t.i8() % 11;
        deflateParams(&s, l, t.i8() % 6);
        break;
      case 4: {
        auto &z = data();
        deflateSetDictionary(&s, x & 128 ? nullptr : (Bytef *)z.data(), z.size());
        break;
      }
      case 5:
        deflateGetDictionary(&s, x & 128 ? nullptr : win, x & 64 ? nullptr : &u);
        break;
      case 6:
        if (!deflateCopy(&c, &s))
          deflateEnd(&c);
        break;
      case 7:
        deflateReset(&s);
        break;
      case 8:
        deflateSetHeader(&s, &h);
        break;
      case 9:
        deflateBound(&s, x);
        deflatePending(&s, x & 128 ? nullptr : &u, x & 64 ? nullptr : &v);
        break;
      case 10:
        deflatePrime(&s, t.i8() % 18, x);
        break;
      case 11:
        deflateTune(&s, 4, 4 + t.u8(), 8, 4 + t.u8());
        break;
      }
    }
    deflateEnd(&s);
    break;
  }
  case 2:
  case 3:
    inflateInit2(&s, t.i8() % 49);
    STEPS {
      int x = t.u8();
      switch (x % 12) {
      case 0:
      case 1:
        feed(); // fall through
      case 2:
        s.next_out = out;
        s.avail_out = x & 128 ? t.u8() : 60000;
        inflate(&s, t.u8() % 7);
        break;
      case 3:
        inflateSync(&s);
        break;
      case 4: {
        auto &z = data();
        inflateSetDictionary(&s, (Bytef *)z.data(), z.size());
        break;
      }
      case 5:
        inflateGetDictionary(&s, x & 128 ? nullptr : win, x & 64 ? nullptr : &u);
        break;
      case 6:
        if (!inflateCopy(&c, &s))
          inflateEnd(&c);
        break;
      case 7:
        x & 128 ? inflateReset(&s) : inflateReset2(&s, t.i8() % 49);
        break;
      case 8:
        inflateGetHeader(&s, &h);
        break;
      case 9:
        inflateMark(&s);
        inflateCodesUsed(&s);
        inflateSyncPoint(&s);
        inflateUndermine(&s, 0);
        break;
      case 10:
        inflatePrime(&s, t.i8() % 18, t.u8());
        break;
      case 11:
        inflateValidate(&s, x & 128);
        break;
      }
    }
    inflateEnd(&s);
    break;
  case 4: {
    inflateBackInit(&s, 7 + t.u8() % 10, win);
    int left = t.u8();
    inflateBack(
        &s,
        [](void *p, unsigned char **b) {
          Tape &t = *(Tape *)p;
          unsigned k = t.u8();
          if (k > t.e - t.p)
            k = t.e - t.p;
          *b = (unsigned char *)t.p;
          t.p += k;
          return k;
        },
        &t, [](void *p, unsigned char *, unsigned) { return int(--*(int *)p < 0); }, &left);
    inflateBackEnd(&s);
    break;
  }
  case 5: {
    auto &z = data();
    auto p = (const Bytef *)z.data();
    uLongf a = mode & 64 ? t.u8() : sizeof out, b = mode & 128 ? t.u8() : sizeof out2;
    if (mode & 32)
      uncompress(out2, &b, p, z.size());
    else if (!(mode & 16 ? compress(out, &a, p, z.size()) : compress2(out, &a, p, z.size(), t.i8() % 11)))
      uncompress(out2, &b, out, a);
    uLong k = t.raw<uint32_t>();
    adler32_combine(adler32(k, p, z.size()), t.raw<uint32_t>(), t.i8());
    adler32_combine64(1, 1, 1);
    crc32_combine(crc32(k, p, z.size()), 1, t.u8());
    crc32_combine_op(1, 1, crc32_combine_gen(3));
    compressBound(1);
    zlibVersion();
    zlibCompileFlags();
    zError(0);
    get_crc_table();
    break;
  }
  default: {
    if (ftruncate(fd, 0))
      break;
    gzFile g = nullptr;
    if (mode & 1) {
      auto &z = data();
      if (pwrite(fd, z.data(), z.size(), 0) < 0)
        break;
    }
    STEPS {
      int x = t.u8();
      switch (x % 16) {
      case 0:
      case 1:
        gzclose(g);
        if (x & 1)
          g = gzopen(x & 128 ? nullptr : path.c_str(), t.s());
        else {
          lseek(fd, 0, SEEK_SET);
          int k = dup(fd);
          if (!(g = gzdopen(k, x & 128 ? "w" : "r")))
            close(k);
        }
        break;
      case 2:
        gzbuffer(g, 8 + t.u8());
        break;
      case 3: {
        auto &z = data();
        x & 128 ? gzwrite(g, z.data(), z.size()) : gzfwrite(z.data(), x >> 4 & 1, z.size(), g);
        break;
      }
      case 4:
        x & 128 ? gzread(g, out, t.u8() << (x >> 4 & 7)) : gzfread(out, x >> 4 & 1, t.u8(), g);
        break;
      case 5:
        gzputs(g, t.s());
        break;
      case 6:
        gzputc(g, x);
        break;
      case 7:
        gzprintf(g, "%s", t.s());
        break;
      case 8:
        gzgets(g, x & 128 ? nullptr : (char *)out, t.i8());
        break;
      case 9:
        gzgetc_(g);
        break;
      case 10:
        gzdirect(g);
        gzungetc(t.i8(), g);
        break; // gzdirect first: 1.2.13 crashes on gzungetc straight after gzopen
      case 11:
        gzseek(g, t.i8(), (x >> 4) % 3);
        break;
      case 12:
        gzflush(g, t.i8() % 7);
        break;
      case 13:
        v = t.u8() % 10;
        gzsetparams(g, v, t.u8() % 5);
        break;
      case 14:
        gztell(g);
        gzoffset(g);
        gzeof(g);
        gzdirect(g);
        gzerror(g, x & 128 ? nullptr : &v);
        break;
      case 15:
        x & 128 ? (void)gzrewind(g) : gzclearerr(g);
        break;
      }
    }
    gzclose(g);
  }
  }
  return 0;
}
