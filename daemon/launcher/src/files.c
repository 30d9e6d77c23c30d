// What Landlock cannot do: guard modes, owners and times, and a path inside a writable folder.
// The supervisor is under the command's own Landlock rules, so but for terminals it can open no more.
#include <asm/statfs.h>
#include <linux/magic.h>

#include "launcher.h"

#define MAX_LAYERS 16384
#define MAX_ATTRIBUTE_BYTES 65536
enum { NULL_DEVICE = 0x103, TERMINAL_DEVICE = 0x500 };

static struct {
  const char *path;
  enum access access;
} layers[MAX_LAYERS];
static size_t layer_count;
static enum access strictest;

void add_layer(const char *path, enum access access) {
  if (layer_count == MAX_LAYERS) must(-E2BIG, "guard so many paths");
  layers[layer_count].path = path;
  layers[layer_count++].access = access;
  if (access > strictest) strictest = access;
}

enum file_calls file_calls_needed(void) {
  return (enum file_calls[]){NO_FILE_CALLS, ATTRIBUTE_CALLS, CHANGING_CALLS, ALL_OPENS}[strictest];
}

static enum access access_at(const char *path) {
  for (size_t at = layer_count; at-- > 0;)
    if (is_within(path, layers[at].path)) return layers[at].access;
  return UNNAMED;
}

static enum access access_to(int fd) {
  struct path real;
  return find_real_path(&real, fd) ? HIDDEN : access_at(real.text);
}

/** A file as a call names it: by a folder's descriptor, and the address of a name. */
struct name {
  int folder;
  long text;
};

/** With AT_EMPTY_PATH, an empty or absent name means the descriptor itself. */
static long find(struct path *path, struct call *call, struct name name, int flags) {
  char text[PATH_MAX];
  *text = 0;
  long error = !name.text && flags & AT_EMPTY_PATH ? 0 : read_text(call, name.text, text, sizeof text);
  if (error || !(*text || flags & AT_EMPTY_PATH)) return error ?: -ENOENT;
  locate(path, call, name.folder, text);
  return *text && flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0;
}

static long open_place(struct call *call, struct name name, int flags) {
  struct path path;
  long following = find(&path, call, name, flags);
  return following < 0 ? following : hold(call, sys(openat, AT_FDCWD, path.text, O_PATH | following));
}

/** Opens the folder that `path` ends in, and points `last` at the name in it, if that may change. */
static long open_folder_of(struct call *call, struct path *path, const char **last) {
  size_t end = path->length;
  while (path->text[end - 1] == '/') end--;
  size_t start = end;
  while (path->text[start - 1] != '/') start--;
  *last = path->text + start;
  path->text[start - 1] = 0;
  long folder = hold(call, sys(openat, AT_FDCWD, path->text, O_PATH | O_DIRECTORY));
  struct path real;
  long error = folder < 0 ? folder : find_real_path(&real, folder);
  if (error) return error;
  append(&real, "/");
  append(&real, *last);
  real.text[real.length - (path->length - end)] = 0;
  if (access_at(real.text) > WRITABLE) return -EACCES;
  // Renaming a folder would carry what is in it out of its guard.
  for (size_t at = 0; at < layer_count; at++)
    if (layers[at].access > WRITABLE && is_within(layers[at].path, real.text)) return -EBUSY;
  return folder;
}

static long open_parent(struct call *call, struct name name, struct path *path, const char **last) {
  long error = find(path, call, name, 0);
  return error ?: open_folder_of(call, path, last);
}

static long create(struct call *call, struct path *path, int flags, int mode) {
  const char *last;
  long folder = open_folder_of(call, path, &last);
  mode &= ~status_of(call, "\nUmask:\t", 8);
  // The name may be a link, or have become one. So nothing is cut, and the file is judged again.
  return folder < 0 ? folder : hold(call, sys(openat, folder, last, flags & ~O_TRUNC, mode));
}

static long open_terminal_of(struct call *call) {
  // The fifth field after the program's name, which may hold any character.
  const char *field = "";
  for (const char *at = read_own(call, "/proc/self/stat"); *at; at++)
    if (*at == ')') field = at;
  for (int spaces = 0; *field && spaces < 5; field++) spaces += *field == ' ';
  long number = terminal_number(number_at(field, 10));
  struct path path;
  return number < 0 ? number : hold(call, sys(openat, AT_FDCWD, name_of_terminal(&path, number), O_PATH));
}

/** /dev/tty, and a link to a name such as /dev/stdout, have led to this process's and not the caller's. */
static long callers_own(struct call *call, const char *name, int file) {
  struct stat status;
  if (sys(fstat, file, &status) < 0 || !S_ISCHR(status.st_mode)) return file;
  if (status.st_rdev == TERMINAL_DEVICE) return open_terminal_of(call);
  char target[64] = {0};
  if (status.st_rdev != NULL_DEVICE || sys(readlinkat, AT_FDCWD, name, target, sizeof target - 1) < 0) return file;
  struct path path;
  bool is_own = after("/dev/", target) || after("/proc/", target);
  return is_own ? hold(call, sys(openat, AT_FDCWD, locate(&path, call, 0, target), O_PATH)) : file;
}

static long judged(long file, enum access limit) {
  return file >= 0 && (access_to(file) > limit || terminal_kind_of(file) == ANOTHERS) ? -EACCES : file;
}

static bool is_in_proc(int file) {
  struct statfs system;
  return sys(fstatfs, file, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/** Only one who is near a user namespace may write its maps, as a browser does for its own sandbox. */
static long defer_to_namespace(struct call *call) {
  struct path path;
  long error = defer(call);
  if (error) return error;
  int users = sys(openat, AT_FDCWD, locate(&path, call, 0, "/proc/self/ns/user"), O_RDONLY);
  sys(setns, users);
  return 0;
}

static long open_again(struct call *call, long file, int flags) {
  struct stat status;
  struct path path;
  long error = file < 0 ? file : sys(fstat, file, &status);
  if (error) return error;
  if (S_ISCHR(status.st_mode) && terminal_kind_of(file) == MAKER) return hold(call, new_terminal(flags));
  if (S_ISFIFO(status.st_mode)) error = defer(call);
  else if (flags & O_ACCMODE && is_in_proc(file)) error = defer_to_namespace(call);
  flags = (flags & ~O_NOFOLLOW) | O_NOCTTY;
  return error ?: hold(call, sys(openat, AT_FDCWD, name_of_descriptor(&path, file), flags));
}

/** With no path to guard, Landlock's own answer is right for all but a terminal that it knows nothing of. */
static bool is_for_landlock(struct call *call, struct name name) {
  if (strictest > WRITABLE) return false;
  enum terminal_kind kind = terminal_kind_of(open_place(call, name, 0));
  return kind != MAKER && kind != LENT;
}

static long open_for(struct call *call, struct name name, int flags, int mode) {
  if (is_for_landlock(call, name)) return PROCEED;
  struct path path;
  bool is_new = flags & O_CREAT && flags & O_EXCL;
  long following = find(&path, call, name, is_new || flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0);
  if (following < 0) return following;
  enum access limit = flags & (O_ACCMODE | O_TRUNC) ? WRITABLE : FROZEN;
  long file = is_new ? -ENOENT : hold(call, sys(openat, AT_FDCWD, path.text, O_PATH | following));
  if (file == -ENOENT && flags & O_CREAT) file = judged(create(call, &path, flags | O_NOCTTY, mode), limit);
  else if (file >= 0) file = open_again(call, judged(callers_own(call, path.text, file), limit), flags);
  return file < 0 ? file : lend(call, file, flags & O_CLOEXEC);
}

static long remove_for(struct call *call, struct name name, int flags) {
  struct path path;
  const char *last;
  long folder = open_parent(call, name, &path, &last);
  return folder < 0 ? folder : sys(unlinkat, folder, last, flags);
}

static long rename_for(struct call *call, struct name old, struct name new, int flags) {
  struct path old_path, new_path;
  const char *old_last, *new_last;
  long from = open_parent(call, old, &old_path, &old_last);
  long to = from < 0 ? from : open_parent(call, new, &new_path, &new_last);
  return to < 0 ? to : sys(renameat2, from, old_last, to, new_last, flags);
}

static long link_for(struct call *call, struct name old, struct name new, int flags) {
  struct path old_path, new_path;
  const char *last;
  long file = open_place(call, old, flags | (flags & AT_SYMLINK_FOLLOW ? 0 : AT_SYMLINK_NOFOLLOW));
  if (file < 0 || access_to(file) > WRITABLE) return file < 0 ? file : -EACCES;
  long to = open_parent(call, new, &new_path, &last);
  name_of_descriptor(&old_path, file);
  return to < 0 ? to : sys(linkat, AT_FDCWD, old_path.text, to, last, AT_SYMLINK_FOLLOW);
}

/** Makes `path` name the very file, if its attributes may change. Gives 0 or minus an errno. */
static long own(struct path *path, struct call *call, struct name name, int flags) {
  long file = open_place(call, name, flags);
  struct stat status;
  long error = file < 0 ? file : sys(fstat, file, &status) ?: find_real_path(path, file);
  if (error) return error;
  // A pipe, or a file that is in no folder.
  bool is_nameless = *path->text != '/' || status.st_nlink == 0;
  // `touch "$log"` must work where that is /dev/null.
  bool is_touch = S_ISCHR(status.st_mode) && call->stopped.data.nr == __NR_utimensat;
  if (!is_nameless && !is_touch && access_at(path->text) != WRITABLE) return -EPERM;
  name_of_descriptor(path, file);
  return 0;
}

/** Makes a call that takes a path and then, perhaps, the address of `size` bytes of times. */
static long set_times(struct call *call, long number, const char *path, long address, size_t size) {
  long times[4], *given = address ? times : NULL;
  long error = address ? read_bytes(call, address, times, size) : 0;
  if (error) return error;
  return number == __NR_utimensat ? sys(utimensat, AT_FDCWD, path, given) : SYS_(number, path, given, 0, 0, 0, 0, 0);
}

static long change_attribute(struct call *call, const char *path, bool removes) {
  static char name[XATTR_NAME_MAX + 1], value[MAX_ATTRIBUTE_BYTES];
  long error = read_text(call, ARGUMENT(call, 1), name, sizeof name);
  if (error || removes) return error ?: sys(removexattr, path, name);
  size_t size = ARGUMENT(call, 3);
  error = size > sizeof value ? -E2BIG : read_bytes(call, ARGUMENT(call, 2), value, size);
  return error ?: sys(setxattr, path, name, value, size, ARGUMENT(call, 4));
}

long serve_file_call(struct call *call) {
  struct path path;
  const char *file = path.text;
#define A(index) ARGUMENT(call, index)
// The three ways in which the arguments from `index` on name a file.
#define AT(index) ((struct name){A(index), A(index + 1)})
#define PATH(index) ((struct name){AT_FDCWD, A(index)})
#define FD ((struct name){A(0), 0}), AT_EMPTY_PATH
#define OWN(...) own(&path, call, __VA_ARGS__)
#define CHMOD(mode) sys(fchmodat, AT_FDCWD, file, A(mode))
#define CHOWN(user) sys(fchownat, AT_FDCWD, file, A(user), A(user + 1))
  switch (call->stopped.data.nr) {
    case __NR_openat: return open_for(call, AT(0), A(2), A(3));
    case __NR_unlinkat: return remove_for(call, AT(0), A(2));
    case __NR_renameat: return rename_for(call, AT(0), AT(2), 0);
    case __NR_renameat2: return rename_for(call, AT(0), AT(2), A(4));
    case __NR_linkat: return link_for(call, AT(0), AT(2), A(4));
    case __NR_truncate: return OWN(PATH(0), 0) ?: sys(truncate, file, A(1));
    case __NR_fchmod: return OWN(FD) ?: CHMOD(1);
    case __NR_fchmodat: return OWN(AT(0), 0) ?: CHMOD(2);
    case __NR_fchmodat2: return OWN(AT(0), A(3)) ?: CHMOD(2);
    case __NR_fchown: return OWN(FD) ?: CHOWN(1);
    case __NR_fchownat: return OWN(AT(0), A(4)) ?: CHOWN(2);
    case __NR_utimensat:
      return OWN(AT(0), A(1) ? A(3) : AT_EMPTY_PATH) ?: set_times(call, __NR_utimensat, file, A(2), 32);
    case __NR_setxattr: return OWN(PATH(0), 0) ?: change_attribute(call, file, false);
    case __NR_lsetxattr: return OWN(PATH(0), AT_SYMLINK_NOFOLLOW) ?: change_attribute(call, file, false);
    case __NR_fsetxattr: return OWN(FD) ?: change_attribute(call, file, false);
    case __NR_removexattr: return OWN(PATH(0), 0) ?: change_attribute(call, file, true);
    case __NR_lremovexattr: return OWN(PATH(0), AT_SYMLINK_NOFOLLOW) ?: change_attribute(call, file, true);
    case __NR_fremovexattr: return OWN(FD) ?: change_attribute(call, file, true);
#ifdef __x86_64__
    case __NR_open: return open_for(call, PATH(0), A(1), A(2));
    case __NR_creat: return open_for(call, PATH(0), O_WRONLY | O_CREAT | O_TRUNC, A(1));
    case __NR_unlink: return remove_for(call, PATH(0), 0);
    case __NR_rmdir: return remove_for(call, PATH(0), AT_REMOVEDIR);
    case __NR_rename: return rename_for(call, PATH(0), PATH(1), 0);
    case __NR_link: return link_for(call, PATH(0), PATH(1), 0);
    case __NR_chmod: return OWN(PATH(0), 0) ?: CHMOD(1);
    case __NR_chown: return OWN(PATH(0), 0) ?: CHOWN(1);
    case __NR_lchown: return OWN(PATH(0), AT_SYMLINK_NOFOLLOW) ?: CHOWN(1);
    case __NR_utime: return OWN(PATH(0), 0) ?: set_times(call, __NR_utime, file, A(1), 16);
    case __NR_utimes: return OWN(PATH(0), 0) ?: set_times(call, __NR_utimes, file, A(1), 32);
    case __NR_futimesat:
      return OWN(AT(0), A(1) ? 0 : AT_EMPTY_PATH) ?: set_times(call, __NR_utimes, file, A(2), 32);
#endif
  }
  return -ENOSYS;
}
