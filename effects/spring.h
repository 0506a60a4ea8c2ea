#pragma once

namespace softshade::effects {

// The trampoline's force over time: a quartic ease-in to `height`, then a damped spring. It steps
// as the Godot script does, so its motion depends on the frame rate.
class Spring {
 public:
  struct Settings {
    double height = 0.4;
    double stiffness = 5;
    double dampening = 3;
    double amplitude = 1;
    double start_delay = 1.4;
  };

  explicit Spring(const Settings& settings) : settings_(settings) {}

  // Starts the ease-in. A spring that is still moving keeps its velocity for the next release.
  void Activate();
  // One frame. True if the spring came to rest in it.
  bool Step(float delta);
  bool is_resting() const { return phase_ == Phase::kResting; }
  double force() const { return force_; }

 private:
  enum class Phase { kResting, kEasing, kReleased };

  Settings settings_;
  Phase phase_ = Phase::kResting;
  float elapsed_ = 0;  // A float, as in Godot's Tween: it decides on which frame the ease ends.
  double force_ = 0;
  double velocity_ = 0;
};

}  // namespace softshade::effects
