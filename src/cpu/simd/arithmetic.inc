// Routines over floats, a sample at a time. Part of routines.cpp, once for each instruction set.

template <Op kOp, class T>
HWY_INLINE Vector<T> vector_result(Vector<T> a, Vector<T> b, Vector<T> c) {
  if constexpr (kOp == Op::kNegate) return hn::Neg(a);
  if constexpr (kOp == Op::kAbs) return hn::Abs(a);
  if constexpr (kOp == Op::kFloor) return hn::Floor(a);
  if constexpr (kOp == Op::kCeil) return hn::Ceil(a);
  if constexpr (kOp == Op::kRound) return hn::Round(a);
  if constexpr (kOp == Op::kSqrt) return hn::Sqrt(a);
  if constexpr (kOp == Op::kSubtract) return hn::Abs(hn::Sub(a, b));  // for Family::kDistance
  if constexpr (kOp == Op::kMultiply) return hn::Mul(a, b);
  if constexpr (kOp == Op::kDivide) return hn::Div(a, hn::Add(b, hn::Zero(Tag<T>{})));
  return fused<T>(a, b, c);
}

template <Op kOp, class T>
void by_vectors(const Line& line) {
  const T* a = operand<T>(line, 0);
  const T* b = operand<T>(line, std::min(1, line.count - 1));
  const T* c = operand<T>(line, line.count - 1);
  T* out = static_cast<T*>(line.out[0]);
  Fetcher fetcher = fetcher_for<T>(line);
  for (int i = 0, length = line.length; i < length; i += kLanes<T>) {
    fetcher.step();
    store(vector_result<kOp, T>(load(a + i), load(b + i), load(c + i)), out + i);
  }
}

// The compiler vectorises those of these that do not branch.
template <Op kOp, class T>
void by_samples(const Line& line) {
  const T* HWY_RESTRICT a = operand<T>(line, 0);
  const T* HWY_RESTRICT b = operand<T>(line, line.count - 1);
  T* HWY_RESTRICT out = static_cast<T*>(line.out[0]);
  for (int i = 0, length = line.length; i < length; ++i) {
    if constexpr (kOp == Op::kToHalf) out[i] = math::round_to_half(a[i]);
    if constexpr (kOp == Op::kExp) out[i] = math::exp(a[i]);
    if constexpr (kOp == Op::kLog) out[i] = math::log(a[i]);
    if constexpr (kOp == Op::kSin) out[i] = math::sin(a[i]);
    if constexpr (kOp == Op::kCos) out[i] = math::cos(a[i]);
    if constexpr (kOp == Op::kTan) out[i] = math::tan(a[i]);
    if constexpr (kOp == Op::kLog10) out[i] = math::log10(a[i]);
    if constexpr (kOp == Op::kHypot) out[i] = math::hypot(a[i], b[i]);
    if constexpr (kOp == Op::kAnd) out[i] = math::bit_and(a[i], b[i]);
    if constexpr (kOp == Op::kOr) out[i] = math::bit_or(a[i], b[i]);
    if constexpr (kOp == Op::kXor) out[i] = math::bit_xor(a[i], b[i]);
    if constexpr (kOp == Op::kShiftLeft) out[i] = math::shift_left(a[i], b[i]);
    if constexpr (kOp == Op::kShiftRight) out[i] = math::shift_right(a[i], b[i]);
    if constexpr (kOp == Op::kPow) out[i] = math::pow(a[i], b[i]);
    if constexpr (kOp == Op::kAtan2) out[i] = math::atan2(a[i], b[i]);
  }
}

// A quotient that T holds is right or one too high, and an fma then leaves an exact remainder either way.
template <class T>
void remainders(const Line& line) {
  const Tag<T> tag;
  const T* dividends = operand<T>(line, 0);
  const T* divisors = operand<T>(line, 1);
  T* out = static_cast<T*>(line.out[0]);
  const Vector<T> zero = hn::Zero(tag);
  for (int i = 0, length = line.length; i < length; i += kLanes<T>) {
    const Vector<T> a = load(dividends + i);
    const Vector<T> b = load(divisors + i);
    const Vector<T> quotient = hn::Floor(hn::Div(hn::Abs(a), hn::Abs(b)));
    Vector<T> rest = fused<T>(hn::Neg(quotient), hn::Abs(b), hn::Abs(a));
    rest = hn::IfThenElse(hn::Lt(rest, zero), hn::Add(rest, hn::Abs(b)), rest);
    if (HWY_UNLIKELY(
            !hn::AllTrue(tag, hn::And(hn::Lt(quotient, hn::Set(tag, math::kRounder<T>)), hn::Eq(rest, rest))))) {
      for (int k = i; k < std::min(i + kLanes<T>, length); ++k) out[k] = math::mod(dividends[k], divisors[k]);
      continue;
    }
    rest = hn::CopySignToAbs(rest, a);
    const auto opposed = hn::AndNot(hn::Eq(rest, zero), hn::Xor(hn::Lt(rest, zero), hn::Lt(b, zero)));
    store(hn::IfThenElse(opposed, hn::Add(rest, b), rest), out + i);
  }
}

template <Op kOp, class T>
void coordinate(const Line& line) {
  T* out = static_cast<T*>(line.out[0]);
  for (int i = 0, length = line.length, x = line.x, y = line.y; i < length; ++i)
    out[i] = static_cast<T>(kOp == Op::kX ? x + i : y);
}

// Other families have the rest.
template <class T>
Routine find_arithmetic(Op op) {
  using enum Op;
  Routine found = op == kX ? coordinate<kX, T> : (op == kY ? coordinate<kY, T> : nullptr);
  [&]<Op... kAll>(Ops<kAll...>) { ((found = op == kAll ? by_vectors<kAll, T> : found), ...); }
  (Ops<kNegate, kAbs, kFloor, kCeil, kRound, kSqrt, kMultiply, kDivide, kFma>{});
  const auto among = [&]<Op... kAll>(Ops<kAll...>) { ((found = op == kAll ? by_samples<kAll, T> : found), ...); };
  among(Ops<kToHalf, kExp, kLog, kSin, kCos, kTan, kLog10, kPow, kAtan2, kHypot>{});
  if constexpr (std::is_same_v<T, double>) among(Ops<kAnd, kOr, kXor, kShiftLeft, kShiftRight>{});
  if (op == kMod) return remainders<T>;
  return found;
}
