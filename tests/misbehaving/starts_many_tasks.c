// Starts up to 1,500 processes that sleep for ten seconds; where it can't, threads.
#include <pthread.h>
#include <unistd.h>
static void *nap(void *nothing) { sleep(10); return nothing; }
int main(void) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    for (int i = 0; i < 1500; i++) {
        int child = fork();
        if (child == 0) return nap(0), 0;
        if (child < 0 && pthread_create(&thread, &small, nap, 0)) break;
    }
    nap(0);
}
