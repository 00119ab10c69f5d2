/* Which form of the kernels runs. Files named *_avx2.c and *_avx512.c are for x86-64 only. */
#ifndef ADIT_BASE_SIMD_H
#define ADIT_BASE_SIMD_H

/* SIMD_AVX2 stands for AVX2, FMA, BMI2 and POPCNT together; SIMD_AVX512 adds AVX-512F. */
enum simd { SIMD_SCALAR, SIMD_AVX2, SIMD_AVX512, SIMD_LEVELS };

/* The best that this CPU has, unless ADIT_SIMD or simd_limit says otherwise. */
enum simd simd_level(void);
const char *simd_name(void);

/* For tests, which hold each form against the portable one. */
void simd_limit(enum simd limit);

/* The form of a function to call: NAME_avx2 or NAME_portable; and NAME_avx512 or NULL. */
#ifdef __x86_64__
#define SIMD_PICK(name) (simd_level() >= SIMD_AVX2 ? name##_avx2 : name##_portable)
#define SIMD_WIDEST(name) (simd_level() == SIMD_AVX512 ? name##_avx512 : NULL)
#else
#define SIMD_PICK(name) name##_portable
#define SIMD_WIDEST(name) NULL
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* For a small function in a header that both C and CUDA include. */
#ifdef __cplusplus
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

#endif
