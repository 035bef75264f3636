/* Windows 8 and later. */
#include "os.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <process.h>
#include <psapi.h>
#include <stdlib.h>

size_t ff_os_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

char *ff_os_map(size_t length) {
    return VirtualAlloc(NULL, length, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void ff_os_unmap(char *address, size_t length) {
    (void)length;
    VirtualFree(address, 0, MEM_RELEASE);
}

bool ff_os_reset(char *address, size_t length) {
    DWORD before;
    return VirtualProtect(address, length, PAGE_READWRITE, &before);
}

bool ff_os_is_resident(const char *address) {
    PSAPI_WORKING_SET_EX_INFORMATION page = {.VirtualAddress = (void *)address};
    return K32QueryWorkingSetEx(GetCurrentProcess(), &page, sizeof page) &&
           page.VirtualAttributes.Valid;
}

static unsigned __stdcall run_thread(void *argument) {
    ff_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool ff_os_thread_start(ff_thread *thread) {
    thread->handle = (void *)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void ff_os_thread_join(ff_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void ff_os_once(ff_once *once, void (*run)(void)) {
    BOOL pending;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &pending, NULL) && pending) {
        run();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

void ff_os_lock(ff_mutex *mutex) { AcquireSRWLockExclusive((SRWLOCK *)mutex); }
bool ff_os_try_lock(ff_mutex *mutex) { return TryAcquireSRWLockExclusive((SRWLOCK *)mutex); }
void ff_os_unlock(ff_mutex *mutex) { ReleaseSRWLockExclusive((SRWLOCK *)mutex); }
void ff_os_yield(void) { SwitchToThread(); }

void ff_os_condition_init(ff_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void ff_os_wait_for(ff_condition *condition, ff_mutex *mutex, unsigned milliseconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, milliseconds, 0);
}

void ff_os_wait(ff_condition *condition, ff_mutex *mutex) {
    ff_os_wait_for(condition, mutex, INFINITE);
}

void ff_os_wake_all(ff_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

bool ff_os_fence_all_threads(void) {
    FlushProcessWriteBuffers();
    return true;
}

static DWORD exit_slot;
static void (*exit_handler)(void *value);

static _Thread_local void *watched;

/* This also runs when one thread deletes another's fiber, which ends no thread; and at process
 * exit, when the other threads are already killed, perhaps with our locks held. */
static void WINAPI run_exit_handler(void *value) {
    FARPROC exiting = GetProcAddress(GetModuleHandleA("ntdll.dll"), "RtlDllShutdownInProgress");
    if (value && value == watched &&
        !(exiting && ((BOOLEAN(NTAPI *)(void))(void (*)(void))exiting)()))
        exit_handler(value);
}

bool ff_os_on_thread_exit(void (*on_exit)(void *value)) {
    exit_handler = on_exit;
    exit_slot = FlsAlloc(run_exit_handler);
    return exit_slot != FLS_OUT_OF_INDEXES;
}

bool ff_os_watch_thread(void *value) { return FlsSetValue(exit_slot, watched = value); }

bool ff_os_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before, (void)in_parent, (void)in_child;
    return true;
}

static size_t last_level_bytes(void) {
    DWORD bytes = 0;
    GetLogicalProcessorInformation(NULL, &bytes);
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION *parts = malloc(bytes);
    size_t largest = 0;
    if (parts && GetLogicalProcessorInformation(parts, &bytes)) {
        for (size_t i = 0; i < bytes / sizeof *parts; i++) {
            if (parts[i].Relationship == RelationCache)
                largest = ff_max(largest, parts[i].Cache.Size);
        }
    }
    free(parts);
    return largest;
}

ff_machine ff_os_machine(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    ff_machine machine = {memory.ullTotalPhys, SIZE_MAX, last_level_bytes()};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
        machine.memory_bytes = ff_min(machine.memory_bytes, job.JobMemoryLimit);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
        machine.memory_bytes = ff_min(machine.memory_bytes, job.ProcessMemoryLimit);
    return machine;
}

size_t ff_os_cpu_count(void) {
    DWORD_PTR allowed = 0, present;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    size_t count = 0;
    for (; allowed; allowed &= allowed - 1) count++;
    return ff_max(count, 1);
}

uint64_t ff_os_nanoseconds(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)((double)ticks.QuadPart * 1e9 / (double)frequency.QuadPart);
}

#endif
