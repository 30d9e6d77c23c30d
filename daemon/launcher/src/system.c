#include "system.h"

#include <linux/openat2.h>

#define FAILURE_EXIT_CODE 125

// The entry point hands `start` the stack, which holds argc, argv and the environment.
#if defined(__x86_64__)
__asm__(".globl _start, system_call\n"
        "_start: mov %rsp, %rdi; call start\n"
        "system_call: mov %rcx, %r10; mov 8(%rsp), %rax; syscall; ret\n"
        "return_from_signal: mov $15, %eax; syscall");
#elif defined(__aarch64__)
__asm__(".globl _start, system_call\n"
        "_start: mov x0, sp; bl start\n"
        "system_call: mov x8, x6; svc 0; ret\n"
        "return_from_signal: mov x8, 139; svc 0");
#endif
void return_from_signal(void);

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t at = 0; at < size; at++) ((char *)to)[at] = ((const char *)from)[at];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  while (size--) ((char *)to)[size] = byte;
  return to;
}

size_t length_of(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

const char *after(const char *prefix, const char *text) {
  while (*prefix)
    if (*prefix++ != *text++) return NULL;
  return text;
}

bool is_same(const char *a, const char *b) {
  const char *rest = after(a, b);
  return rest && !*rest;
}

bool is_within(const char *path, const char *folder) {
  const char *rest = after(folder, path);
  return rest && (!*rest || *rest == '/' || is_same(folder, "/"));
}

long number_at(const char *text, int base) {
  unsigned long number = 0;
  for (;; text++) {
    int digit = *text >= 'a' ? *text - 'a' + 10 : *text <= '9' ? *text - '0' : -1;
    if (digit < 0 || digit >= base) return number;
    number = number * base + digit;
  }
}

void append(struct path *path, const char *text) {
  while (*text && path->length < sizeof path->text - 1) path->text[path->length++] = *text++;
  path->text[path->length] = 0;
}

void append_number(struct path *path, unsigned long number) {
  if (number >= 10) append_number(path, number / 10);
  append(path, (char[]){'0' + number % 10, 0});
}

const char *name_of_descriptor(struct path *path, int fd) {
  path->length = 0;
  append(path, "/proc/self/fd/");
  append_number(path, fd);
  return path->text;
}

long open_without_links(const char *path) {
  struct open_how how = {O_PATH | O_CLOEXEC, 0, RESOLVE_NO_SYMLINKS};
  return sys(openat2, AT_FDCWD, path, &how, sizeof how);
}

long find_real_path(struct path *path, int fd) {
  struct path link;
  long length = sys(readlinkat, AT_FDCWD, name_of_descriptor(&link, fd), path->text, PATH_MAX);
  if (length < 0) return length;
  path->text[path->length = length] = 0;
  return 0;
}

long must(long result, const char *what) {
  if (result >= 0) return result;
  struct path message = {0};
  append(&message, "Orca's sandbox cannot ");
  append(&message, what);
  append(&message, " (errno ");
  append_number(&message, -result);
  append(&message, ")\n");
  sys(write, 2, message.text, message.length);
  return sys(exit_group, FAILURE_EXIT_CODE);
}

void catch_signal(int signal, void (*handler)(int)) {
  uint64_t action[] = {(long)handler, SA_RESTORER, (long)return_from_signal, 0}, only = 1ULL << (signal - 1);
  sys(rt_sigaction, signal, action, NULL, sizeof only);
  sys(rt_sigprocmask, SIG_UNBLOCK, &only, NULL, sizeof only);
}

long fork_process(void) { return sys(clone, SIGCHLD); }
