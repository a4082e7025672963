#pragma once

// As much of GMP's interface as `dist::Whole` uses, over Boost's whole numbers. Small numbers are 64 bits
// wide here, though a `long` has only 32.

#include <cstddef>
#include <cstdint>
#include <utility>

using mp_limb_t = std::uint64_t;

struct MpzStruct {
  int _mp_alloc;  ///< Limbs of memory in use. 0 until the number is first written to.
  int sign;
  void* _mp_d;
};
using mpz_t = MpzStruct[1];
using mpz_ptr = MpzStruct*;
using mpz_srcptr = const MpzStruct*;

inline void mpz_init(mpz_ptr a) { *a = {}; }
inline void mpz_swap(mpz_ptr a, mpz_ptr b) { std::swap(*a, *b); }
inline int mpz_sgn(mpz_srcptr a) { return a->sign; }
void mpz_clear(mpz_ptr a);

std::size_t mpz_size(mpz_srcptr a);
std::size_t mpz_sizeinbase(mpz_srcptr a, int base);
int mpz_cmp(mpz_srcptr a, mpz_srcptr b);
int mpz_cmp_ui(mpz_srcptr a, std::uint64_t b);
int mpz_fits_slong_p(mpz_srcptr a);
int mpz_divisible_ui_p(mpz_srcptr a, std::uint64_t b);
int mpz_tstbit(mpz_srcptr a, std::size_t bit);
std::uint64_t mpz_get_ui(mpz_srcptr a);
double mpz_get_d_2exp(long* exponent, mpz_srcptr a);
void mpz_get_str(char* digits, int base, mpz_srcptr a);

void mpz_set(mpz_ptr to, mpz_srcptr a);
void mpz_set_si(mpz_ptr to, std::int64_t a);
void mpz_add(mpz_ptr to, mpz_srcptr a, mpz_srcptr b);
void mpz_mul(mpz_ptr to, mpz_srcptr a, mpz_srcptr b);
void mpz_mul_si(mpz_ptr to, mpz_srcptr a, std::int64_t b);
void mpz_mul_2exp(mpz_ptr to, mpz_srcptr a, std::uint64_t bits);
void mpz_addmul(mpz_ptr to, mpz_srcptr a, mpz_srcptr b);
void mpz_divexact(mpz_ptr to, mpz_srcptr a, mpz_srcptr b);
void mpz_divexact_ui(mpz_ptr to, mpz_srcptr a, std::uint64_t b);
void mpz_pow_ui(mpz_ptr to, mpz_srcptr a, std::uint64_t exponent);
void mpz_gcd(mpz_ptr to, mpz_srcptr a, mpz_srcptr b);
std::uint64_t mpz_remove(mpz_ptr to, mpz_srcptr a, mpz_srcptr factor);
