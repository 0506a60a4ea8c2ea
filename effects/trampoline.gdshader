// Stretches the screen under a disc towards its middle (force > 0) or away from it (force < 0).
shader_type canvas_item;

uniform float force = 0.4;
// The node's rect, as parts of the screen from its top left.
uniform vec2 screen_pos;
uniform vec2 screen_size;

void fragment() {
  vec2 inward = 0.5 - UV;
  float radius = min(length(inward) * 2.0, 1.0);
  float profile = radius + 2.0 * sqrt(1.0 - radius) - 1.0;
  // A pixel reads from neither beyond the rim nor beyond the middle.
  float pull = clamp(force * profile, (radius - 1.0) * 0.5, radius * 0.5);
  // The very middle has no direction, and stays where it is.
  vec2 direction = 2.0 * inward / max(radius, 1e-30);
  vec2 source = screen_pos + (UV + direction * pull) * screen_size;
  COLOR = texture(SCREEN_TEXTURE, vec2(source.x, 1.0 - source.y));
}
