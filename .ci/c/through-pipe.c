// Runs the program in PROGRAM with these arguments, and passes its output on untouched. For tests only.
//
// Wine 8's console agrees to obey escape codes, and then shows them as text. Rust takes a pipe with
// this name for Git Bash's terminal, so the program draws its screen there, and still reads the console's keys.

#include <stdlib.h>
#include <windows.h>

static BOOL WINAPI ignore(DWORD event) { return TRUE; }

int main(void) {
    const char *name = "\\\\.\\pipe\\msys-0-pty0-to-master";
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE reading = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND, 0, 1, 0, 0, 0, NULL);
    HANDLE writing = CreateFileA(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, &inherited, OPEN_EXISTING, 0, NULL);
    STARTUPINFOA start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = writing,
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION child;
    // Ctrl-C is for the child, whose last output must still get through.
    SetConsoleCtrlHandler(ignore, TRUE);
    if (!CreateProcessA(getenv("PROGRAM"), GetCommandLineA(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) return 1;
    CloseHandle(writing);

    char bytes[4096];
    DWORD count, written;
    while (ReadFile(reading, bytes, sizeof bytes, &count, NULL))
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, count, &written, NULL);
    return 0;
}
