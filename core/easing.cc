#include "core/easing.h"

#include <algorithm>

namespace softshade {

float Ease(Easing easing, float t) {
  const float u = t - 1;
  switch (easing) {
    case Easing::kLinear: break;
    case Easing::kStep: return t < 1 ? 0 : 1;
    case Easing::kIn: return t * t * t;
    case Easing::kOut: return 1 + u * u * u;
    case Easing::kInOut: return t < 0.5f ? 4 * t * t * t : 1 + 4 * u * u * u;
    case Easing::kOutBack: {
      constexpr float kOvershoot = 1.70158f;  // Passes the end by a tenth.
      return 1 + (kOvershoot + 1) * (u * u * u) + kOvershoot * (u * u);
    }
  }
  return t;
}

Numbers ValueAt(const std::vector<Keyframe>& keyframes, double time) {
  const auto next = std::find_if(keyframes.begin(), keyframes.end(),
                                 [&](const Keyframe& key) { return key.time > time; });
  if (next == keyframes.begin()) return next->value;
  const Keyframe& last = *(next - 1);
  if (next == keyframes.end()) return last.value;
  const double t =
      Ease(next->easing, static_cast<float>((time - last.time) / (next->time - last.time)));
  Numbers value = last.value;
  for (size_t i = 0; i < value.size(); ++i) value[i] += (next->value[i] - value[i]) * t;
  return value;
}

}  // namespace softshade
