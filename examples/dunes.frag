// Ridges under a low sun. The README's pictures and the goldens' inputs are made from this.

float ridge(float x, float layer) {
  return 0.09 * sin(x * 2.1 + layer * 2.4) + 0.045 * sin(x * 4.7 - layer * 1.3) +
         0.012 * sin(x * 13.0 + layer * 5.0);
}

void mainImage(out vec4 colour, in vec2 pixel) {
  vec2 p = pixel / iResolution.y;
  float blur = 1.0 / iResolution.y;
  float from_sun = distance(p, vec2(1.15, 0.7));
  vec3 c = mix(vec3(1.0, 0.72, 0.42), vec3(0.2, 0.27, 0.55), smoothstep(0.35, 1.1, p.y));
  c += vec3(0.5, 0.3, 0.1) * exp(-5.0 * from_sun);
  c = mix(vec3(1.0, 0.96, 0.8), c, smoothstep(0.09, 0.09 + blur, from_sun));
  for (int i = 0; i < 5; ++i) {
    float layer = float(i);
    float depth = 0.58 - 0.115 * layer + ridge(p.x + 0.02 * iTime * layer, layer) - p.y;
    vec3 sand = mix(vec3(0.93, 0.55, 0.38), vec3(0.24, 0.1, 0.22), layer / 4.0);
    sand *= 1.0 - 0.9 * depth + 0.07 * sin(depth * 170.0 + p.x * 9.0);
    c = mix(c, sand, smoothstep(0.0, blur, depth));
  }
  colour = vec4(c, 1.0);
}
