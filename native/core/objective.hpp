#pragma once

#include <type_traits>

#include "core/portable.hpp"

namespace lapbook {

enum class Objective { Squared, Logistic, Absolute };

struct Derivatives {
  float gradient, hessian, loss;
};

// e^x for x <= 0, to about 2 ulp. Each compiler's own exp rounds differently.
BOTH_SIDES float expOfNegative(float x) {
  x = choose(x < -80.f, -80.f, x);
  const int32_t twos = floorToInt(x * 1.44269504f + 0.5f);
  const float r = (x - float(twos) * 0.693359375f) + float(twos) * 2.12194440e-4f;
  const float tail = 1.f / 24 + r * (1.f / 120 + r * (1.f / 720 + r * (1.f / 5040)));
  return (1.f + r * (1.f + r * (0.5f + r * (1.f / 6 + r * tail)))) * powerOfTwo(twos);
}

// log(1 + x) for x in [0, 1], by the series of 2 atanh(x / (2 + x)).
BOTH_SIDES float logOfOnePlus(float x) {
  const float s = x / (2.f + x), q = s * s;
  return 2.f * s * (1.f + q * (1.f / 3 + q * (1.f / 5 + q * (1.f / 7 + q * (1.f / 9 + q * (1.f / 11))))));
}

// For squared error `loss` is the residual's magnitude: rowLoss squares it in double, where it cannot overflow.
template <Objective objective>
BOTH_SIDES Derivatives derivatives(float score, float label) {
  if constexpr (objective == Objective::Logistic) {
    const float odds = expOfNegative(-magnitude(score));
    const float likelier = 1.f / (1.f + odds), rarer = odds * likelier;
    const float gradient = choose(score >= 0, (1.f - label) - rarer, rarer - label);
    return {gradient, likelier * rarer, choose(score > 0, score, 0.f) - score * label + logOfOnePlus(odds)};
  } else {
    const float residual = score - label;
    const float sign = float(int32_t(residual > 0) - int32_t(residual < 0));
    return {objective == Objective::Squared ? residual : sign, 1.f, magnitude(residual)};
  }
}

template <Objective objective>
BOTH_SIDES double rowLoss(const Derivatives& row) {
  return objective == Objective::Squared ? double(row.loss) * double(row.loss) : double(row.loss);
}

template <Objective objective>
using ObjectiveTag = std::integral_constant<Objective, objective>;

template <class Body>
void withObjective(Objective objective, Body&& body) {
  switch (objective) {
    case Objective::Squared:
      return body(ObjectiveTag<Objective::Squared>{});
    case Objective::Logistic:
      return body(ObjectiveTag<Objective::Logistic>{});
    case Objective::Absolute:
      return body(ObjectiveTag<Objective::Absolute>{});
  }
}

}  // namespace lapbook
