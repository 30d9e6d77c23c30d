// Questions to the broker in Orca's task host, which holds the policy. A question and an answer are
// each two 16-bit numbers and then bytes: its kind, or the errno, and how many bytes follow.
#include "launcher.h"

static int broker = -1;

static bool receive(void *to, size_t size) {
  for (long got; size > 0; to += got, size -= got)
    if ((got = sys(read, broker, to, size)) <= 0) return false;
  return true;
}

static bool send(enum question question, const void *subject, size_t size) {
  static struct {
    uint16_t question, size;
    char subject[sizeof(struct path) + sizeof(struct address)];
  } message;
  message.question = question;
  message.size = size;
  memcpy(message.subject, subject, size);
  return sys(sendto, broker, &message, 4 + size, MSG_NOSIGNAL) == (long)(4 + size);
}

void greet_broker(const char *socket, const char *ticket) {
  struct address address = {.family = AF_UNIX};
  size_t length = length_of(socket);
  memcpy(address.bytes + 2, socket, length < 108 ? length : 0);
  broker = must(sys(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC), "make a socket");
  must(sys(connect, broker, address.bytes, 2 + length), "reach the task host");
  struct path hello = {0};
  append(&hello, ticket);
  append(&hello, " ");
  append_number(&hello, sys(getpid));
  send(HELLO, hello.text, hello.length);
}

long ask(enum question question, const void *subject, size_t size, struct address *replaced) {
  uint16_t head[2];
  if (!send(question, subject, size) || !receive(head, sizeof head)) return -EACCES;
  if (head[1] == 0) return -head[0];
  replaced->size = head[1];
  return receive(replaced->bytes, head[1]) ? -head[0] : -EACCES;
}
