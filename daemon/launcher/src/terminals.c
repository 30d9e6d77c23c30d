// Keeps a command to its own terminals under Landlock, whose rules name only what exists already.
// The command's rules leave out /dev/pts, but for its first terminal and a few made ahead. Any more
// it can open only through the supervisor, which has all of /dev/pts.
#include <asm/ioctls.h>

#include "launcher.h"

#define MADE_AHEAD 3
enum { MAKER_DEVICE = 0x502, PSEUDO_TERMINALS = 136 };

/** By their numbers. A number is used again, so only the file tells whose a terminal is. */
static struct terminal {
  int file;
  bool is_granted;
} terminals[4096];
static int spare[MADE_AHEAD];
static size_t spare_count;

long terminal_number(unsigned long device) {
  return (device >> 8 & 0xfff) == PSEUDO_TERMINALS ? (long)((device & 0xff) | (device >> 12 & 0xfff00)) : -ENXIO;
}

const char *name_of_terminal(struct path *path, int number) {
  path->length = 0;
  append(path, "/dev/pts/");
  append_number(path, number);
  return path->text;
}

long first_terminal(void) {
  struct stat status;
  return sys(fstat, 1, &status) ?: terminal_number(status.st_rdev);
}

static void adopt(size_t number, bool is_granted) {
  struct path path;
  if (number >= COUNT(terminals)) return;
  if (terminals[number].file) sys(close, terminals[number].file);
  name_of_terminal(&path, number);
  terminals[number] = (struct terminal){sys(openat, AT_FDCWD, path.text, O_PATH | O_CLOEXEC), is_granted};
  if (is_granted) grant(path.text, true);
}

static long make_terminal(bool is_granted) {
  unsigned number;
  long master = sys(openat, AT_FDCWD, "/dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (sys(ioctl, master, TIOCGPTN, &number) == 0) adopt(number, is_granted);
  return master;
}

void prepare_terminals(void) {
  adopt(first_terminal(), true);
  while (spare_count < MADE_AHEAD && (spare[spare_count] = make_terminal(true)) >= 0) spare_count++;
}

long new_terminal(int flags) {
  long master = spare_count > 0 ? spare[--spare_count] : make_terminal(false);
  sys(fcntl, master, F_SETFL, flags & O_NONBLOCK);
  return master;
}

enum terminal_kind terminal_kind_of(int file) {
  struct stat status, own;
  if (sys(fstat, file, &status) < 0 || !S_ISCHR(status.st_mode)) return NO_TERMINAL;
  if (status.st_rdev == MAKER_DEVICE) return MAKER;
  long number = terminal_number(status.st_rdev);
  if (number < 0) return NO_TERMINAL;
  bool is_own = (size_t)number < COUNT(terminals) && terminals[number].file > 0 &&
                sys(fstat, terminals[number].file, &own) == 0 && own.st_nlink > 0 && own.st_dev == status.st_dev;
  return !is_own ? ANOTHERS : terminals[number].is_granted ? GRANTED : LENT;
}
