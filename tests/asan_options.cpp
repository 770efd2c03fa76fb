// The LLVM in PoCL replaces a thread's signal stack with one from malloc, which AddressSanitizer
// would take for its own and fail to unmap when the thread ends.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "use_sigaltstack=0"; }
