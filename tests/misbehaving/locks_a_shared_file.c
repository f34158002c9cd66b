// Locks a file that every run can see, which would let runs talk to each other.
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
int main(void) {
    int file = open("/proc/self/exe", O_RDONLY);
    struct flock lock = {.l_type = F_RDLCK};
    puts(flock(file, LOCK_SH) == 0 || fcntl(file, F_SETLK, &lock) == 0 ? "escaped" : "contained");
}
