// Preloaded into user-mode-linux. Debian 12's keeps 2,696 bytes of a process's extended registers, and the
// host takes back only the whole set, which is larger on a processor with AMX. This pads them to that size.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <string.h>
#include <sys/uio.h>

enum { GETREGSET = 0x4204, SETREGSET = 0x4205 };

static long (*real)(int, int, void *, void *);
static char whole[1 << 15];
static size_t whole_bytes = sizeof whole;

__attribute__((constructor)) static void find_real(void) { real = dlsym(RTLD_NEXT, "ptrace"); }

long ptrace(int request, int pid, void *kind, void *data) {
  if ((request != GETREGSET && request != SETREGSET) || (long)kind != NT_X86_XSTATE)
    return real(request, pid, kind, data);
  struct iovec *part = data, all = {whole, whole_bytes};
  if (request == SETREGSET) memcpy(whole, part->iov_base, part->iov_len);
  long result = real(request, pid, kind, &all);
  if (request == GETREGSET && result == 0) {
    whole_bytes = all.iov_len;
    if (whole_bytes < part->iov_len) part->iov_len = whole_bytes;
    memcpy(part->iov_base, whole, part->iov_len);
  }
  return result;
}
