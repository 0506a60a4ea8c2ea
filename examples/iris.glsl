// A GL transition: the second picture opens out from the middle.
uniform float softness; // = 0.1

vec4 transition(vec2 uv) {
  float radius = length((uv - 0.5) * vec2(ratio, 1.0)) / length(vec2(ratio, 1.0) * 0.5);
  float edge = progress * (1.0 + softness);
  return mix(getToColor(uv), getFromColor(uv), smoothstep(edge - softness, edge, radius));
}
