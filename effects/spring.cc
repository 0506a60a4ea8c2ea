#include "effects/spring.h"

#include <algorithm>
#include <cmath>

namespace softshade::effects {

void Spring::Activate() {
  phase_ = Phase::kEasing;
  elapsed_ = 0;
  force_ = 0;
}

bool Spring::Step(float delta) {
  if (phase_ == Phase::kEasing) {
    elapsed_ += delta;
    const auto duration = static_cast<float>(settings_.start_delay);
    const bool is_over = elapsed_ > duration;
    const double t = is_over ? 1 : double{elapsed_ / duration};
    force_ = settings_.height * t * t * t * t;
    if (is_over) phase_ = Phase::kReleased;
  } else if (phase_ == Phase::kReleased) {
    velocity_ -= (force_ * settings_.stiffness + settings_.dampening * velocity_) * double{delta};
    force_ = std::min(std::max(force_ + velocity_, -settings_.amplitude), settings_.amplitude);
    constexpr double kStill = 0.01;
    if (std::abs(force_) < kStill && std::abs(velocity_) < kStill) {
      force_ = velocity_ = 0;
      phase_ = Phase::kResting;
      return true;
    }
  }
  return false;
}

}  // namespace softshade::effects
