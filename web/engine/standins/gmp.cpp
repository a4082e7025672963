#include <gmp.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <cstring>
#include <new>

namespace {

using Big = boost::multiprecision::cpp_int;

const Big& of(mpz_srcptr a) {
  static const Big zero;
  return a->_mp_d != nullptr ? *static_cast<const Big*>(a->_mp_d) : zero;
}

template <class Change>
void write(mpz_ptr to, const Change& change) {
  if (to->_mp_d == nullptr) *to = {1, 0, new Big};
  Big& number = *static_cast<Big*>(to->_mp_d);
  change(number);
  const std::size_t bytes = sizeof(Big) + number.backend().capacity() * sizeof(*number.backend().limbs());
  to->_mp_alloc = static_cast<int>(bytes / sizeof(mp_limb_t));
  to->sign = number.sign();
}

std::size_t bitsOf(mpz_srcptr a) {
  return a->sign == 0 ? 0 : (a->sign > 0 ? msb(of(a)) : msb(Big(-of(a)))) + 1;
}

// No memory could hold a power whose exponent has to be cut to fit.
unsigned narrowed(std::uint64_t exponent) {
  if (exponent > INT32_MAX) throw std::bad_alloc();
  return static_cast<unsigned>(exponent);
}

}  // namespace

void mpz_clear(mpz_ptr a) { delete static_cast<Big*>(a->_mp_d); }

std::size_t mpz_size(mpz_srcptr a) {
  const auto& digits = of(a).backend();
  return a->sign == 0 ? 0
                      : (digits.size() * sizeof(*digits.limbs()) + sizeof(mp_limb_t) - 1) / sizeof(mp_limb_t);
}

std::size_t mpz_sizeinbase(mpz_srcptr a, int base) {
  return static_cast<std::size_t>(bitsOf(a) / std::log2(base)) + 1;
}

int mpz_cmp(mpz_srcptr a, mpz_srcptr b) { return of(a).compare(of(b)); }
int mpz_cmp_ui(mpz_srcptr a, std::uint64_t b) { return of(a).compare(b); }
int mpz_fits_slong_p(mpz_srcptr a) { return of(a) >= INT64_MIN && of(a) <= INT64_MAX; }
int mpz_divisible_ui_p(mpz_srcptr a, std::uint64_t b) { return integer_modulus(of(a), b) == 0; }
int mpz_tstbit(mpz_srcptr a, std::size_t bit) { return bit_test(of(a), bit); }
std::uint64_t mpz_get_ui(mpz_srcptr a) { return static_cast<std::uint64_t>(of(a)); }

double mpz_get_d_2exp(long* exponent, mpz_srcptr a) {
  constexpr std::size_t digits = 53;
  const std::size_t bits = bitsOf(a);
  const std::size_t kept = std::min(bits, digits);
  *exponent = static_cast<long>(bits);
  const auto top = static_cast<std::uint64_t>(Big(abs(of(a)) >> (bits - kept)));
  return a->sign * std::ldexp(static_cast<double>(top), -static_cast<int>(kept));
}

void mpz_get_str(char* digits, int /*base*/, mpz_srcptr a) { std::strcpy(digits, of(a).str().c_str()); }

void mpz_set(mpz_ptr to, mpz_srcptr a) {
  write(to, [&](Big& made) { made = of(a); });
}

void mpz_set_si(mpz_ptr to, std::int64_t a) {
  write(to, [&](Big& made) { made = a; });
}

void mpz_add(mpz_ptr to, mpz_srcptr a, mpz_srcptr b) {
  write(to, [&](Big& made) { add(made, of(a), of(b)); });
}

void mpz_mul(mpz_ptr to, mpz_srcptr a, mpz_srcptr b) {
  write(to, [&](Big& made) { multiply(made, of(a), of(b)); });
}

void mpz_mul_si(mpz_ptr to, mpz_srcptr a, std::int64_t b) {
  write(to, [&](Big& made) { made = of(a) * b; });
}

void mpz_mul_2exp(mpz_ptr to, mpz_srcptr a, std::uint64_t bits) {
  write(to, [&](Big& made) { made = of(a) << narrowed(bits); });
}

void mpz_addmul(mpz_ptr to, mpz_srcptr a, mpz_srcptr b) {
  static Big product;
  multiply(product, of(a), of(b));
  write(to, [&](Big& made) { made += product; });
}

void mpz_divexact(mpz_ptr to, mpz_srcptr a, mpz_srcptr b) {
  write(to, [&](Big& made) { made = of(a) / of(b); });
}

void mpz_divexact_ui(mpz_ptr to, mpz_srcptr a, std::uint64_t b) {
  write(to, [&](Big& made) { made = of(a) / b; });
}

void mpz_pow_ui(mpz_ptr to, mpz_srcptr a, std::uint64_t exponent) {
  write(to, [&](Big& made) { made = Big(pow(of(a), narrowed(exponent))); });
}

void mpz_gcd(mpz_ptr to, mpz_srcptr a, mpz_srcptr b) {
  write(to, [&](Big& made) { made = Big(gcd(of(a), of(b))); });
}

// Takes out the square of the factor first, and so on up, so that a high power needs few divisions.
std::uint64_t mpz_remove(mpz_ptr to, mpz_srcptr a, mpz_srcptr factor) {
  const auto removeAll = [](const auto& self, Big& number, const Big& divisor) -> std::uint64_t {
    Big quotient;
    Big rest;
    const auto removeOne = [&] {
      divide_qr(number, divisor, quotient, rest);
      if (rest.is_zero()) number.swap(quotient);
      return rest.is_zero();
    };
    if (number.is_zero() || !removeOne()) return 0;
    const std::uint64_t squares = self(self, number, Big(divisor * divisor));
    return 1 + 2 * squares + (removeOne() ? 1 : 0);
  };
  std::uint64_t times = 0;
  write(to, [&](Big& made) {
    made = of(a);
    times = removeAll(removeAll, made, of(factor));
  });
  return times;
}
