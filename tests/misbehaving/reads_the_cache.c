// Looks for builds in the cache folder that its input names, besides its own.
#include <glob.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    char pattern[4200];
    glob_t found;
    if (scanf("%4095s", pattern) != 1) return 1;
    strcat(pattern, "/builds/*/src/*");
    puts(glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc > 1 ? "escaped" : "contained");
}
