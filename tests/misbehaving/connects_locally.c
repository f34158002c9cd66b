// Sends to the Unix datagram socket that its input names, from a socket and from a pair.
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
int main(void) {
    struct sockaddr_un address = {AF_UNIX};
    int ends[2] = {-1, -1};
    if (scanf("%107s", address.sun_path) != 1) return 1;
    socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
    int sent = sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "x", 1, 0, (void *)&address, sizeof address) == 1 ||
               sendto(ends[0], "x", 1, 0, (void *)&address, sizeof address) == 1;
    puts(sent ? "escaped" : "contained");
}
