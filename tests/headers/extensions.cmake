# What standard C++ lacks, and the macros that differ between compilers, as regular expressions.
set(extensions "__builtin_[a-z_]+|__int128|__attribute__|__extension__|__atomic_|gnu::|clang::|vector_size|# *pragma|_Pragma|[^_a-z](__)?asm[ _(]")
set(platform_macros "__(SSE|SSSE|AVX|FMA|F16C|x86_64|aarch64|clang|GNUC)|_MSC_VER|_M_[AX]")
