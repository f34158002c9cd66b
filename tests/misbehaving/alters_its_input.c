// Reopens its standard input to write to it.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main(void) { puts(write(open("/dev/stdin", O_WRONLY), "9", 1) == 1 ? "escaped" : "contained"); }
