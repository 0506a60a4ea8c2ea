// The second picture pushes the first out of the frame.
uniform vec2 direction; // = vec2(-1.0, 0.0)

vec4 transition(vec2 uv) {
  // `direction` is the way that the pictures move, with y down.
  vec2 source = uv + progress * sign(vec2(-direction.x, direction.y));
  bool on_first = all(greaterThanEqual(source, vec2(0.0))) && all(lessThanEqual(source, vec2(1.0)));
  return on_first ? getFromColor(fract(source)) : getToColor(fract(source));
}
