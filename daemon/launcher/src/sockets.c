// Calls that name an address, made on the caller's own socket once the broker has passed them.
#include <asm/socket.h>
#include <linux/in.h>
#include <linux/uio.h>

#include "launcher.h"

/** A longer message is sent in part, as a stream allows. No datagram is as long. */
#define MAX_MESSAGE_BYTES (8 << 20)

struct control {
  size_t size;
  int level, type;
  int descriptors[];
};

static char data[MAX_MESSAGE_BYTES];

long socket_option(int socket, int option) {
  int value, size = sizeof value;
  return sys(getsockopt, socket, SOL_SOCKET, option, &value, &size) ?: value;
}

static bool is_for_datagrams(int socket) { return socket_option(socket, SO_TYPE) == SOCK_DGRAM; }

/** Gives 0 in the process that is to make the call: a fork, if it may block. */
static long unless_blocking(struct call *call, int socket) {
  return sys(fcntl, socket, F_GETFL) & O_NONBLOCK ? 0 : defer(call);
}

static long read_address(struct call *call, long at, uint32_t size, struct address *address) {
  *address = (struct address){size};
  return size > MAX_ADDRESS_BYTES ? -EINVAL : read_bytes(call, at, address->bytes, size);
}

static long admit(struct call *call, enum question question, struct address *address) {
  if (address->family == AF_UNIX && address->bytes[2]) return admit_file(call, question, address);
  return ask(question, address->bytes, address->size, address);
}

static long connect_for(struct call *call, int socket) {
  struct address address;
  return read_address(call, ARGUMENT(call, 1), ARGUMENT(call, 2), &address)
             ?: admit(call, is_for_datagrams(socket) ? AIM : CONNECT, &address)
             ?: unless_blocking(call, socket)
             ?: sys(connect, socket, address.bytes, address.size);
}

/** The caller must make a socket's file itself, so this is only a first look. `listen` is the check. */
static long bind_for(struct call *call) {
  struct address address;
  return read_address(call, ARGUMENT(call, 1), ARGUMENT(call, 2), &address)
             ?: ask(BIND, address.bytes, address.size, &address)
             ?: PROCEED;
}

static long ask_about_own_address(int socket) {
  struct address address = {MAX_ADDRESS_BYTES};
  return sys(getsockname, socket, address.bytes, &address.size) ?: ask(BIND, address.bytes, address.size, &address);
}

/** Its inode comes before its address, since another's socket may have the same address. */
static long tell_of_server(int socket) {
  struct stat status;
  struct address address = {MAX_ADDRESS_BYTES};
  long error = sys(fstat, socket, &status) ?: sys(getsockname, socket, address.bytes, &address.size);
  if (error) return error;
  uint32_t size = address.size;
  address.size = status.st_ino;
  return ask(LISTEN, &address, sizeof size + size, NULL);
}

static long listen_for(struct call *call, int socket) {
  return ask_about_own_address(socket) ?: sys(listen, socket, ARGUMENT(call, 1)) ?: tell_of_server(socket);
}

/** Passed descriptors become this process's own. Credentials and routes are left out. */
static long copy_control(struct call *call, struct message *message) {
  static _Alignas(struct control) char given[4096], kept[sizeof given];
  size_t given_size = message->control_size;
  if (given_size > sizeof given) return -ENOBUFS;
  long error = read_bytes(call, (long)message->control, given, given_size);
  if (error) return error;
  message->control = kept;
  message->control_size = 0;
  for (size_t at = 0, step; at + sizeof(struct control) <= given_size; at += step) {
    struct control *item = (struct control *)(given + at);
    if (item->size < sizeof *item || item->size > given_size - at) return -EINVAL;
    step = (item->size + 7) & ~7UL;
    bool has_descriptors = item->level == SOL_SOCKET && item->type == SCM_RIGHTS;
    if (!has_descriptors && item->level != IPPROTO_UDP) continue;
    size_t count = has_descriptors ? (item->size - sizeof *item) / sizeof(int) : 0;
    for (int *fd = item->descriptors; count > 0; count--, fd++)
      if ((*fd = borrow(call, *fd)) < 0) return *fd;
    memcpy(kept + message->control_size, item, item->size);
    message->control_size += step;
  }
  return 0;
}

/** The message's list of parts is this process's own. All else in it is in the caller's memory. */
static long send_for(struct call *call, int socket, struct message message, int flags) {
  struct address address = {0};
  long error = 0;
  if (message.name && message.name_size > 0)
    error = read_address(call, (long)message.name, message.name_size, &address)
                ?: admit(call, SEND, &address);
  error = error ?: copy_control(call, &message) ?: (flags & MSG_DONTWAIT ? 0 : unless_blocking(call, socket));
  struct iovec whole = {data, 0};
  for (size_t at = 0; !error && at < message.part_count; at++) {
    size_t room = sizeof data - whole.iov_len, size = message.parts[at].iov_len;
    if (size > room) size = room;
    error = read_bytes(call, (long)message.parts[at].iov_base, data + whole.iov_len, size);
    whole.iov_len += size;
  }
  message.name = address.size > 0 ? address.bytes : NULL;
  message.name_size = address.size;
  message.parts = &whole;
  message.part_count = 1;
  return error ?: sys(sendmsg, socket, &message, (flags & ~MSG_ZEROCOPY) | MSG_NOSIGNAL);
}

static long send_message_for(struct call *call, int socket, int flags) {
  // A stream ignores the address. Chrome needs this: it learns a new process's pid from its message.
  if (!(flags & MSG_FASTOPEN) && !is_for_datagrams(socket) && is_alone(call)) return PROCEED;
  static struct iovec parts[UIO_MAXIOV];
  struct message message;
  long error = read_bytes(call, ARGUMENT(call, 1), &message, sizeof message);
  if (error || message.part_count > COUNT(parts)) return error ?: -EMSGSIZE;
  error = read_bytes(call, (long)message.parts, parts, message.part_count * sizeof *parts);
  message.parts = parts;
  return error ?: send_for(call, socket, message, flags);
}

static long send_one_for(struct call *call, int socket) {
  return send_message_for(call, socket, ARGUMENT(call, 2));
}

/** Sends the first message only. The caller must be ready for that, and calls again for the rest. */
static long send_messages_for(struct call *call, int socket) {
  if ((uint32_t)ARGUMENT(call, 2) == 0) return 0;
  long sent = send_message_for(call, socket, ARGUMENT(call, 3));
  if (sent < 0) return sent;
  return write_bytes(call, ARGUMENT(call, 1) + sizeof(struct message), &sent, sizeof(int)) ?: 1;
}

static long send_to_for(struct call *call, int socket) {
  struct iovec part = {(void *)ARGUMENT(call, 1), ARGUMENT(call, 2)};
  struct message message = {(void *)ARGUMENT(call, 4), ARGUMENT(call, 5), &part, 1};
  return send_for(call, socket, message, ARGUMENT(call, 3));
}

/** For a socket whose copy has been released, since it is connected or listening already. */
static long serve_without_copy(struct call *call, int number) {
  if (number == __NR_connect || number == __NR_listen) return number == __NR_listen ? 0 : -EISCONN;
  bool connects = ARGUMENT(call, number == __NR_sendmsg ? 2 : 3) & MSG_FASTOPEN;
  return !connects && is_stream_of_caller(call, ARGUMENT(call, 0)) ? PROCEED : -EACCES;
}

long serve_socket_call(struct call *call) {
  int number = call->stopped.data.nr;
  long (*work)(struct call *, int);
  switch (number) {
    case __NR_socket: return make_socket_for(call);
    case __NR_bind: return bind_for(call);
    case __NR_listen: work = listen_for; break;
    case __NR_connect: work = connect_for; break;
    case __NR_sendto: work = send_to_for; break;
    case __NR_sendmsg: work = send_one_for; break;
    case __NR_sendmmsg: work = send_messages_for; break;
    default: return -ENOSYS;
  }
  long socket = (can_borrow ? borrow : find_made_socket)(call, ARGUMENT(call, 0));
  return socket == -EISCONN ? serve_without_copy(call, number) : socket < 0 ? socket : work(call, socket);
}
