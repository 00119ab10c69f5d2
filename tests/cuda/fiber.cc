#include "fiber.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "misuse.h"
#include "sanitizers.h"

#ifdef STAND_IN_FAST_SWITCH
// Pushes the callee-saved registers of the System V ABI, and pops them from the other stack.
extern "C" void stand_in_swap_stacks(void **save, void *load);
asm(R"(
    .pushsection .text
    .globl stand_in_swap_stacks
    .type stand_in_swap_stacks, @function
stand_in_swap_stacks:
    .irp register, rbp, rbx, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret
    .size stand_in_swap_stacks, . - stand_in_swap_stacks
    .popsection
)");
#endif

namespace stand_in
{
namespace
{

constexpr size_t stack_size = 256 * 1024; // leaves room for a sanitizer to print its report
constexpr size_t guard_size = 64 * 1024;  // whole pages on every architecture

// The two ends of the switch in progress.
fiber *leaving;
fiber *entering;

void finish_switch([[maybe_unused]] void *fake_stack)
{
#ifdef STAND_IN_ASAN
    // This is also how an adopted thread learns the bounds of its stack.
    __sanitizer_finish_switch_fiber(fake_stack, &leaving->stack, &leaving->stack_size);
#endif
}

void start()
{
    races::ignore();
    finish_switch(nullptr);
    entering->entry();
}

#ifdef STAND_IN_FAST_SWITCH

void prepare_context(fiber &self, char *stack, size_t size)
{
    struct first_frame {
        void *registers[6];
        void (*resume_at)();
        void *return_address; // null ends a backtrace
    };
    auto *frame = reinterpret_cast<first_frame *>(stack + size) - 1;
    *frame = {{}, start, nullptr};
    self.stack_pointer = frame;
}

void swap_contexts(fiber &from, fiber &to)
{
    stand_in_swap_stacks(&from.stack_pointer, to.stack_pointer);
}

#else

void prepare_context(fiber &self, char *stack, size_t size)
{
    if (getcontext(&self.context) != 0)
        die("getcontext: %s", strerror(errno));
    self.context.uc_stack.ss_sp = stack;
    self.context.uc_stack.ss_size = size;
    makecontext(&self.context, start, 0);
}

// swapcontext would make AddressSanitizer print a warning.
void swap_contexts(fiber &from, fiber &to)
{
    volatile bool resumed = false;
    getcontext(&from.context);
    if (resumed)
        return;
    resumed = true;
    setcontext(&to.context);
}

#endif

} // namespace

void fiber_create(fiber &self, void (*entry)())
{
    void *mapping = mmap(nullptr, guard_size + stack_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, guard_size, PROT_NONE) != 0)
        die("cannot map a stack: %s", strerror(errno));
    char *stack = static_cast<char *>(mapping) + guard_size;

    // Stacks that all began at a page boundary would compete for a few sets of the cache.
    static size_t created;
    size_t stagger = created++ % 32 * 128;

    self.entry = entry;
    self.stack = stack;
    self.stack_size = stack_size;
    prepare_context(self, stack, stack_size - stagger);
#ifdef STAND_IN_TSAN
    self.tsan_fiber = __tsan_create_fiber(0);
#endif
}

void fiber_adopt_thread([[maybe_unused]] fiber &self)
{
#ifdef STAND_IN_TSAN
    self.tsan_fiber = __tsan_get_current_fiber();
#endif
}

void fiber_switch(fiber &from, fiber &to)
{
    void *fake_stack = nullptr;
    leaving = &from;
    entering = &to;
#ifdef STAND_IN_ASAN
    __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_size);
#endif
#ifdef STAND_IN_TSAN
    __tsan_switch_to_fiber(to.tsan_fiber, __tsan_switch_to_fiber_no_sync);
#endif
    swap_contexts(from, to);
    finish_switch(fake_stack);
}

} // namespace stand_in
