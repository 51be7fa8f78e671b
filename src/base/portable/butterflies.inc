// The arithmetic of a Fourier transform, on numbers or on vectors of them. Whoever includes this has declared mul_add
// (a * b + c), mul_sub (a * b - c) and sub_mul (c - a * b), which round once, and all<V>(number).
//
// A radix of 4, 8 or 16 is levels of radix 2 done together. So devices may group the levels as suits them.

template <class V>
struct Complex {
  V re, im;
};

template <class V>
DWELL_MATH Complex<V> times(const Complex<V>& a, const Complex<V>& b) {
  return {mul_sub(a.re, b.re, a.im * b.im), mul_add(a.re, b.im, a.im * b.re)};
}

// The conjugate of a, times b.
template <class V>
DWELL_MATH Complex<V> conjugate_times(const Complex<V>& a, const Complex<V>& b) {
  return {mul_add(a.re, b.re, a.im * b.im), mul_sub(a.re, b.im, a.im * b.re)};
}

// a + w * b
template <class V>
DWELL_MATH Complex<V> plus_product(const Complex<V>& a, const Complex<V>& w, const Complex<V>& b) {
  return {mul_add(w.re, b.re, sub_mul(w.im, b.im, a.re)), mul_add(w.re, b.im, mul_add(w.im, b.re, a.im))};
}

// Element k of a real line's transform, from elements k and length - k of the transform of its pairs.
template <class V>
DWELL_MATH Complex<V> split(const Complex<V>& own, const Complex<V>& other, const Complex<V>& root) {
  const Complex<V> twice =
      plus_product<V>({own.re + other.re, own.im - other.im}, root, {own.im + other.im, other.re - own.re});
  return {twice.re * all<V>(0.5), twice.im * all<V>(0.5)};
}

// The other way round, for a line whose transform is real.
template <class V>
DWELL_MATH Complex<V> merge(const Complex<V>& own, const Complex<V>& other, const Complex<V>& root) {
  return plus_product<V>({own.re + other.re, own.im - other.im}, root,
                         {all<V>(0) - (own.im + other.im), own.re - other.re});
}

template <int kSpan, int kRadix, class V, class Root>
DWELL_MATH void combine_pairs(Complex<V> (&x)[kRadix], const Root& root) {
  for (int pair = 0; pair < kRadix / 2; ++pair) {
    const int first = pair % (kRadix / 2 / kSpan) * 2 * kSpan + pair / (kRadix / 2 / kSpan);
    const Complex<V> a = x[first];
    const Complex<V> sum = plus_product(a, root(kSpan + first % kSpan), x[first + kSpan]);
    x[first] = sum;
    x[first + kSpan] = {mul_sub(all<V>(2), a.re, sum.re), mul_sub(all<V>(2), a.im, sum.im)};
  }
  if constexpr (2 * kSpan < kRadix) combine_pairs<2 * kSpan>(x, root);
}

// Of j turns over 3, or over 5.
template <int kRadix>
DWELL_MATH double cosine_of(int j) {
  if (kRadix == 3) return -0.5;
  return j == 1 || j == 4 ? 0.30901699437494742410 : -0.80901699437494742410;
}

template <int kRadix>
DWELL_MATH double sine_of(int j) {
  const double of_fifths = j == 1 || j == 4 ? 0.95105651629515357212 : 0.58778525229247312917;
  return (2 * j < kRadix ? 1 : -1) * (kRadix == 3 ? 0.86602540378443864676 : of_fifths);
}

template <int kRadix, class V, class Root>
DWELL_MATH void combine_odd(Complex<V> (&x)[kRadix], const Root& root) {
  constexpr int kPairs = kRadix / 2;
  const Complex<V> first = x[0];
  Complex<V> sums[kPairs];
  Complex<V> differences[kPairs];
  for (int j = 1; j <= kPairs; ++j) {
    const Complex<V> a = times(x[j], root(j));
    const Complex<V> b = times(x[kRadix - j], root(kRadix - j));
    sums[j - 1] = {a.re + b.re, a.im + b.im};
    differences[j - 1] = {a.re - b.re, a.im - b.im};
    x[0] = {x[0].re + sums[j - 1].re, x[0].im + sums[j - 1].im};
  }
  for (int q = 1; q <= kPairs; ++q) {
    Complex<V> even = first;
    Complex<V> odd{all<V>(0), all<V>(0)};
    for (int j = 1; j <= kPairs; ++j) {
      const V cosine = all<V>(cosine_of<kRadix>(j * q % kRadix));
      const V sine = all<V>(sine_of<kRadix>(j * q % kRadix));
      even = {mul_add(cosine, sums[j - 1].re, even.re), mul_add(cosine, sums[j - 1].im, even.im)};
      odd = {mul_add(sine, differences[j - 1].re, odd.re), mul_add(sine, differences[j - 1].im, odd.im)};
    }
    x[q] = {even.re + odd.im, even.im - odd.re};
    x[kRadix - q] = {even.re - odd.im, even.im + odd.re};
  }
}

// Turns element k of kRadix transforms of length m into the elements k + j * m of one. Those of an even radix come in
// bit-reversed order. root(j) is entry j * m + k of the table.
template <int kRadix, class V, class Root>
DWELL_MATH void combine(Complex<V> (&x)[kRadix], const Root& root) {
  if constexpr (kRadix % 2 == 0) {
    combine_pairs<1>(x, root);
  } else {
    combine_odd(x, root);
  }
}
