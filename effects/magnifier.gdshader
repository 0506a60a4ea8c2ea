// Shows a scaled screen, through the shape of the node's texture.
shader_type canvas_item;

uniform vec2 tiling = vec2(1.0);
uniform vec2 offset = vec2(0.0);

void fragment() {
  vec3 magnified = texture(SCREEN_TEXTURE, SCREEN_UV * tiling + offset).rgb;
  COLOR = vec4(magnified, texture(TEXTURE, UV).a);
}
