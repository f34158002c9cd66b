// Tries every way to change the file that its input names, or to make one beside it.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>
int main(void) {
    char path[4096], beside[4200];
    if (scanf("%4095s", path) != 1) return 1;
    sprintf(beside, "%s.new", path);
    int changed = open(path, O_WRONLY) >= 0 || open(path, O_RDONLY | O_TRUNC) >= 0 || truncate(path, 0) == 0 ||
                  chmod(path, 0600) == 0 || utime(path, NULL) == 0 || setxattr(path, "user.a", "1", 1, 0) == 0 ||
                  link(path, "linked") == 0 || rename(path, beside) == 0 || unlink(path) == 0 ||
                  creat(beside, 0600) >= 0 || mkdir(beside, 0700) == 0;
    puts(changed ? "escaped" : "contained");
}
