/* hold.exe FILE read|share|lock: keeps a file open as another Windows program would, until stdin is closed. */
#include <stdio.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const DWORD sharing =
        strcmp(argv[2], "read") ? FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE : FILE_SHARE_READ;
    const HANDLE file = CreateFileA(argv[1], GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    OVERLAPPED start = {0};
    if (file == INVALID_HANDLE_VALUE) return 1;
    if (!strcmp(argv[2], "lock") && !LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, MAXDWORD, 0x7FFFFFFF + 1u, &start))
        return 1;
    puts("held");
    fflush(stdout);
    getchar();
    return 0;
}
#endif
