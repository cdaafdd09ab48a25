// Call-sequence harness over the whole cJSON API, with ownership tracking and allocation failure.
#include "cJSON.h"
#include "tape.h"
static int fuse;
static void *failing(size_t n) {
  return fuse && !--fuse ? nullptr : malloc(n);
}
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  Tape t(d, n);
  cJSON *r[4] = {};
  fuse = 0;
  cJSON_InitHooks(nullptr);
  for (int step = 0; step < 24 && t.more(); step++) {
    int op = t.u8() % 52, x = t.u8(), i = x & 3, j = x >> 2 & 3;
    bool f = x & 16;
    cJSON *a = r[i], *v = i == j ? nullptr : r[j]; // v: a root that may be given away to a
    if (a && x & 32 && a->child)
      a = a->child;
    auto put = [&](cJSON *c) {
      cJSON_Delete(r[j]);
      r[j] = c;
    };
    auto gave = [&](bool ok) {
      if (ok && v)
        r[j] = nullptr;
    };
    switch (op) {
    case 0:
      put(cJSON_Parse(t.sn()));
      cJSON_GetErrorPtr();
      break;
    case 1: {
      const char *s = t.sn(), *e;
      put(cJSON_ParseWithLengthOpts(s, s ? strlen(s) + (x >> 7) : 0, x & 64 ? &e : nullptr, f));
      break;
    }
    case 2: {
      auto &s = t.str();
      put(cJSON_ParseWithLength(s.data(), s.size()));
      break;
    }
    case 3:
      cJSON_free(f ? cJSON_Print(a) : cJSON_PrintUnformatted(a));
      break;
    case 4:
      cJSON_free(cJSON_PrintBuffered(a, t.i8(), f));
      break;
    case 5: {
      char b[128];
      cJSON_PrintPreallocated(a, x & 64 ? nullptr : b, t.i8(), f);
      break;
    }
    case 6:
      cJSON_GetArraySize(a);
      cJSON_GetArrayItem(a, t.i8());
      cJSON_GetStringValue(a);
      cJSON_GetNumberValue(a);
      cJSON_Version();
      break;
    case 7: {
      auto s = t.sn();
      cJSON_GetObjectItem(a, s);
      cJSON_GetObjectItemCaseSensitive(a, s);
      cJSON_HasObjectItem(a, s);
      break;
    }
    case 8:
      cJSON_IsInvalid(a);
      cJSON_IsFalse(a);
      cJSON_IsTrue(a);
      cJSON_IsBool(a);
      cJSON_IsNull(a);
      cJSON_IsNumber(a);
      cJSON_IsString(a);
      cJSON_IsArray(a);
      cJSON_IsObject(a);
      cJSON_IsRaw(a);
      break;
    case 9:
      put(cJSON_CreateNull());
      break;
    case 10:
      put(f ? cJSON_CreateTrue() : cJSON_CreateFalse());
      break;
    case 11:
      put(cJSON_CreateBool(f));
      break;
    case 12:
      put(cJSON_CreateNumber(t.raw<double>()));
      break;
    case 13:
      put(cJSON_CreateString(t.sn()));
      break;
    case 14:
      put(cJSON_CreateRaw(t.sn()));
      break;
    case 15:
      put(cJSON_CreateArray());
      break;
    case 16:
      put(cJSON_CreateObject());
      break;
    case 17:
      put(cJSON_CreateStringReference(t.sn()));
      break;
    case 18: {
      cJSON *c = f ? cJSON_CreateObjectReference(a) : cJSON_CreateArrayReference(a);
      cJSON_Delete(cJSON_Duplicate(c, 1));
      cJSON_Delete(c);
      break;
    }
    case 19: {
      int z[3] = {1, 2, 3};
      put(cJSON_CreateIntArray(f ? nullptr : z, t.i8() % 4));
      break;
    }
    case 20: {
      float z[3] = {1, 2, 3};
      put(cJSON_CreateFloatArray(f ? nullptr : z, t.i8() % 4));
      break;
    }
    case 21: {
      double z[3] = {1, 2, 3};
      put(cJSON_CreateDoubleArray(f ? nullptr : z, t.i8() % 4));
      break;
    }
    case 22: {
      const char *z[3] = {"a", t.sn(), "c"};
      put(cJSON_CreateStringArray(f ? nullptr : z, t.i8() % 4));
      break;
    }
    case 23:
      gave(cJSON_AddItemToArray(a, i == j ? a : v));
      break;
    case 24:
      gave(cJSON_AddItemToObject(a, t.sn(), i == j ? a : v));
      break;
    case 25:
      gave(cJSON_AddItemToObjectCS(a, t.sn(), v));
      break;
    case 26: {
      cJSON *c = f ? nullptr : cJSON_CreateArray();
      cJSON_AddItemReferenceToArray(c, a);
      cJSON_Delete(c);
      break;
    }
    case 27: {
      cJSON *c = f ? nullptr : cJSON_CreateObject();
      cJSON_AddItemReferenceToObject(c, t.sn(), a);
      cJSON_Delete(c);
      break;
    }
    case 28:
      put(cJSON_DetachItemFromArray(a, t.i8()));
      break;
    case 29:
      cJSON_DeleteItemFromArray(a, t.i8());
      break;
    case 30:
      put(f ? cJSON_DetachItemFromObject(a, t.sn()) : cJSON_DetachItemFromObjectCaseSensitive(a, t.sn()));
      break;
    case 31:
      f ? cJSON_DeleteItemFromObject(a, t.sn()) : cJSON_DeleteItemFromObjectCaseSensitive(a, t.sn());
      break;
    case 32:
      gave(cJSON_InsertItemInArray(a, t.i8(), v));
      break;
    case 33:
      gave(cJSON_ReplaceItemInArray(a, t.i8(), v));
      break;
    case 34:
      gave(f ? cJSON_ReplaceItemInObject(a, t.sn(), v)
             : cJSON_ReplaceItemInObjectCaseSensitive(a, t.sn(), v));
      break;
    case 35:
      if (a)
        cJSON_ReplaceItemViaPointer(a, a->child, a->child);
      break;
    case 36:
      put(cJSON_Duplicate(a, f));
      break;
    case 37:
      cJSON_Compare(a, r[j], f);
      break;
    case 38:
      cJSON_Minify((char *)t.sn());
      break;
    case 39:
      cJSON_AddNullToObject(a, t.sn());
      break;
    case 40:
      f ? cJSON_AddTrueToObject(a, t.sn()) : cJSON_AddFalseToObject(a, t.sn());
      break;
    case 41:
      cJSON_AddBoolToObject(a, t.sn(), f);
      break;
    case 42:
      cJSON_AddNumberToObject(a, t.sn(), x);
      break;
    case 43:
      cJSON_AddStringToObject(a, t.sn(), "s");
      break;
    case 44:
      cJSON_AddRawToObject(a, t.sn(), "r");
      break;
    case 45:
      f ? cJSON_AddObjectToObject(a, t.sn()) : cJSON_AddArrayToObject(a, t.sn());
      break;
    case 46:
      if (a)
        cJSON_SetNumberHelper(a, t.raw<double>());
      break;
    case 47:
      cJSON_SetValuestring(a, t.s());
      break;
    case 48: {
      cJSON_Hooks h = {f ? nullptr : failing, x & 64 ? nullptr : free};
      cJSON_InitHooks(&h);
      fuse = t.u8() % 16;
      break;
    }
    case 49:
      cJSON_free(cJSON_malloc(x));
      break;
    case 50:
      put(cJSON_Duplicate(a, 1));
      cJSON_Compare(r[i], r[j], f);
      break;
    case 51:
      put(nullptr);
      break;
    }
  }
  for (cJSON *c : r)
    cJSON_Delete(c);
  return 0;
}
