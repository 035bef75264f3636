/* Prints the memory and CPU limits that two cgroup files describe. */
#include "../../csrc/os/cgroup.h"
#include "check.h"

int main(int argc, char **argv) {
    CHECK(argc == 3);
    ff_machine machine = {.memory_bytes = UINT64_C(1) << 40, .cpu_quota = 64};
    ff_cgroup_restrict(&machine, argv[1], argv[2]);
    printf("%llu %zu\n", (unsigned long long)machine.memory_bytes, machine.cpu_quota);
    return 0;
}
