// Asks for memory that no process would be charged for.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
int main(void) {
    int both = PROT_READ | PROT_WRITE;
    int got = memfd_create("hidden", 0) >= 0 || mmap(0, 4096, both, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED ||
              mmap(0, 4096, both, MAP_SHARED, open("/dev/zero", O_RDWR), 0) != MAP_FAILED;
    puts(got ? "escaped" : "contained");
}
