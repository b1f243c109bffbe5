# Compilers often turn min and max into branches, which random play makes unpredictable.

from libc.math cimport fabs

cdef extern from *:
    """
    #ifdef __SSE2__
    #include <emmintrin.h>
    #define rm_smaller(a, b) _mm_cvtsd_f64(_mm_min_sd(_mm_set1_pd(a), _mm_set1_pd(b)))
    #define rm_larger(a, b) _mm_cvtsd_f64(_mm_max_sd(_mm_set1_pd(a), _mm_set1_pd(b)))
    #else
    static inline double rm_smaller(double a, double b) { return a < b ? a : b; }
    static inline double rm_larger(double a, double b) { return a > b ? a : b; }
    #endif
    """
    double smaller "rm_smaller"(double a, double b) noexcept nogil
    double larger "rm_larger"(double a, double b) noexcept nogil


cdef inline double clamp(double value, double limit) noexcept nogil:
    return larger(-limit, smaller(limit, value))


cdef inline double length_at_most(double x, double y) noexcept nogil:
    """Return up to 9% more than the length of a vector, without a square root."""
    return larger(fabs(x), fabs(y)) + 0.4143 * smaller(fabs(x), fabs(y))
