// Glazed tiles: straight lines and fine rings, on which any warp shows.

void mainImage(out vec4 colour, in vec2 pixel) {
  vec2 p = 6.0 * pixel / iResolution.y;
  float blur = 6.0 / iResolution.y;
  vec2 cell = floor(p);
  vec2 inside = fract(p) - 0.5;
  vec3 glaze = 0.55 + 0.35 * cos(0.45 * cell.x + 0.3 * cell.y + vec3(3.6, 2.2, 1.2));
  float radius = mod(cell.x + cell.y, 2.0) < 1.0 ? length(inside) : abs(inside.x) + abs(inside.y);
  vec3 c = mix(glaze, vec3(0.97, 0.95, 0.88), smoothstep(0.3, 0.9, sin(radius * 32.0)) * 0.6);
  float edge = 0.5 - max(abs(inside.x), abs(inside.y));
  colour = vec4(mix(vec3(0.1, 0.12, 0.18), c, smoothstep(0.025, 0.025 + blur, edge)), 1.0);
}
