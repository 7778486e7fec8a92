#include "derive/mg-call-classes.h"

#include "base/mg-span.h"

const char *const mg_call_class_names[MG_N_CLASSES] = {"network",         "file",    "memory",
                                                       "synchronisation", "process", "other"};

/* Each name has a space on either side. */
static const char *const members[MG_CLASS_OTHER] = {
    [MG_CLASS_NETWORK] = " socket socketpair bind listen accept accept4 connect shutdown send "
                         "sendto sendmsg sendmmsg sendfile sendfile64 recv recvfrom recvmsg "
                         "recvmmsg getsockname getpeername getsockopt setsockopt ",
    [MG_CLASS_FILE] =
        " open open64 openat openat2 creat close close_range read readv pread pread64 preadv "
        "preadv2 write writev pwrite pwrite64 pwritev pwritev2 lseek llseek stat lstat fstat "
        "newstat newlstat newfstat newfstatat stat64 fstat64 fstatat64 statx statfs fstatfs access "
        "faccessat faccessat2 getdents getdents64 readlink readlinkat getcwd chdir fchdir mkdir "
        "mkdirat rmdir rename renameat renameat2 link linkat symlink symlinkat unlink unlinkat "
        "chmod fchmod fchmodat chown fchown fchownat lchown truncate ftruncate fallocate fsync "
        "fdatasync sync syncfs sync_file_range fadvise64 readahead splice tee copy_file_range dup "
        "dup2 dup3 fcntl fcntl64 ioctl pipe pipe2 umask utime utimes utimensat getxattr lgetxattr "
        "fgetxattr setxattr io_submit io_getevents io_uring_enter ",
    [MG_CLASS_MEMORY] = " brk mmap mmap2 munmap mremap mprotect madvise msync mincore mlock "
                        "munlock mlockall mbind memfd_create shmget shmat shmdt shmctl ",
    [MG_CLASS_SYNCHRONISATION] =
        " futex futex_waitv flock poll ppoll select pselect pselect6 epoll_wait epoll_pwait "
        "epoll_pwait2 epoll_ctl epoll_create epoll_create1 eventfd eventfd2 semop semtimedop "
        "msgsnd msgrcv mq_timedsend mq_timedreceive nanosleep clock_nanosleep usleep sleep pause "
        "sched_yield rt_sigsuspend rt_sigtimedwait membarrier pthread_mutex_lock "
        "pthread_mutex_unlock pthread_cond_wait pthread_cond_timedwait pthread_cond_signal "
        "pthread_cond_broadcast sem_wait sem_post ",
    [MG_CLASS_PROCESS] = " clone clone3 fork vfork execve execveat exit exit_group wait wait4 "
                         "waitid waitpid kill tkill tgkill pthread_create pthread_join ",
};

MgCallClass mg_call_classify(const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    MgCallClass class = strchr(name, ' ') == NULL ? 0 : MG_CLASS_OTHER;
    while (class < MG_CLASS_OTHER && strstr(members[class], word) == NULL)
        class += 1;
    return class;
}
