shader_type canvas_item;
render_mode blend_add, world_vertex_coords;
#define JOIN(a, b) a##b
#if defined(JOIN) && CURRENT_RENDERER > 0
#define N 12
#endif
group_uniforms look;
global uniform vec4 tint : source_color;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap, repeat_enable;
uniform sampler2DArray layers : hint_default_black;
varying flat int corner;
varying mat2 turn[2];
struct Hit { vec2 at; float depth[N]; };
const float kSteps[3] = {0.1, 0.2, 0.3};
void march(out Hit hit, vec2 sample) {
  for (int i = 0; i < N; i++) { if (sample.x > float(i)) break; hit.depth[i] = kSteps[i % 3]; }
}
void vertex() { corner = VERTEX_ID; VERTEX += turn[0] * UV; }
void fragment() {
  Hit JOIN(h, it);
  march(hit, UV);
  switch (corner) { case 0: discard; default: COLOR = texture(layers, vec3(UV, 0.0)); }
  do { COLOR.r += uintBitsToFloat(packHalf2x16(UV)); } while (COLOR.r < hit.depth[corner]);
  COLOR *= textureLod(screen, SCREEN_UV, fwidth(TIME)) * tint;
}
