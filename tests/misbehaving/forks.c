// Starts one process.
#include <stdio.h>
#include <unistd.h>
int main(void) {
    int child = fork();
    if (child == 0) _exit(0);
    puts(child > 0 ? "escaped" : "contained");
}
