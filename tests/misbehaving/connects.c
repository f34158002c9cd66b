// Connects to the loopback port that its input names.
#include <arpa/inet.h>
#include <stdio.h>
int main(void) {
    int port;
    if (scanf("%d", &port) != 1) return 1;
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int failed = connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address);
    puts(failed ? "contained" : "escaped");
}
