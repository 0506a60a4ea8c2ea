#include "render/godot/node.h"

#include <algorithm>
#include <cmath>

namespace softshade {
namespace {

struct Point {
  double x = 0;
  double y = 0;
};

// The rasteriser works in 256ths of a pixel.
double Snap(double position) { return std::round(position * 256) / 256; }

// The first pixel whose centre is at `edge` or past it.
int FirstPixel(double edge, int size) {
  return static_cast<int>(std::clamp(std::ceil(edge - 0.5), 0.0, 1.0 * size));
}

Area AreaBetween(Point a, Point b, Size size) {
  return {FirstPixel(std::min(a.x, b.x), size.width), FirstPixel(std::min(a.y, b.y), size.height),
          FirstPixel(std::max(a.x, b.x), size.width), FirstPixel(std::max(a.y, b.y), size.height)};
}

// From canvas pixels to gl_FragCoord.
Point OnSurface(const NodeGeometry& node, Point point) {
  return {Snap(point.x), Snap(node.y_up ? node.canvas.height - point.y : point.y)};
}

// A sprite's vertices are in texels from its middle. A ColorRect's are in pixels from its corner,
// which sits on a whole pixel.
struct Transform {
  explicit Transform(const NodeGeometry& node) {
    const Rect& rect = node.rect;
    if (node.texture) {
      local = {-node.texture->width / 2.0, -node.texture->height / 2.0, 1.0 * node.texture->width,
               1.0 * node.texture->height};
      scale = {rect.width / local.width, rect.height / local.height};
      origin = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    } else {
      local = {0, 0, rect.width, rect.height};
      origin = {std::floor(rect.x + 0.5), std::floor(rect.y + 0.5)};
    }
  }

  Point operator()(Point point) const {
    return {origin.x + point.x * scale.x, origin.y + point.y * scale.y};
  }
  Point TopLeft() const { return (*this)({local.x, local.y}); }
  Point BottomRight() const { return (*this)({local.x + local.width, local.y + local.height}); }

  Rect local;
  Point scale{1, 1};
  Point origin;
};

struct Corner {
  Point at;
  Numbers varyings;
};

// Three rows of coefficients for the edges, and a row of thresholds. A centre exactly on an edge
// belongs to the triangle to its right, or else to the one further along y.
Numbers EdgeEquations(const std::array<const Corner*, 3>& corners, double winding) {
  Numbers rows(12);
  for (size_t i = 0; i < 3; ++i) {
    const Point from = corners[i]->at;
    const Point to = corners[(i + 1) % 3]->at;
    const double a = (from.y - to.y) * winding;
    const double b = (to.x - from.x) * winding;
    rows[i] = a;
    rows[3 + i] = b;
    rows[6 + i] = (from.x * to.y - to.x * from.y) * winding;
    rows[9 + i] = a > 0 || (a == 0 && b > 0) ? 0 : 1e-30;
  }
  return rows;
}

std::optional<Draw> Triangle(const NodeGeometry& node, const std::array<const Corner*, 3>& corners,
                             const std::vector<bool>& flat, Draw draw) {
  const auto& [a, b, c] = corners;
  const Point u{b->at.x - a->at.x, b->at.y - a->at.y};
  const Point v{c->at.x - a->at.x, c->at.y - a->at.y};
  const double area = u.x * v.y - v.x * u.y;
  if (area == 0 || !std::isfinite(area)) return std::nullopt;
  Numbers& planes = draw.uniforms["ss_planes"];
  for (size_t i = 0; i < flat.size(); ++i) {
    if (flat[i]) {
      // OpenGL takes a flat value from the last vertex, and Vulkan from the first.
      planes.insert(planes.end(), {(node.y_up ? c : a)->varyings[i], 0, 0});
      continue;
    }
    const double along_u = b->varyings[i] - a->varyings[i];
    const double along_v = c->varyings[i] - a->varyings[i];
    planes.insert(planes.end(), {a->varyings[i], (along_u * v.y - along_v * u.y) / area,
                                 (along_v * u.x - along_u * v.x) / area});
  }
  draw.uniforms["ss_origin"] = {a->at.x, a->at.y};
  draw.uniforms["ss_edges"] = EdgeEquations(corners, area > 0 ? 1 : -1);
  draw.area = AreaBetween(
      {std::min({a->at.x, b->at.x, c->at.x}), std::min({a->at.y, b->at.y, c->at.y})},
      {std::max({a->at.x, b->at.x, c->at.x}), std::max({a->at.y, b->at.y, c->at.y})}, node.canvas);
  return draw;
}

}  // namespace

void PlaceNode(const NodeGeometry& node, Draw& draw) {
  const Transform transform(node);
  const Point first = OnSurface(node, transform.TopLeft());
  const Point last = OnSurface(node, transform.BottomRight());
  const double width = node.canvas.width;
  const double height = node.canvas.height;
  draw.area = AreaBetween(first, last, node.canvas);
  draw.uniforms["ss_rect"] = {first.x, first.y, last.x - first.x, last.y - first.y};
  draw.uniforms["SCREEN_PIXEL_SIZE"] = {1 / width, 1 / height};
  // Godot 4 gives a ColorRect a white texture of 4x4.
  const double none = node.y_up ? 0 : 0.25;
  draw.uniforms["TEXTURE_PIXEL_SIZE"] =
      node.texture ? Numbers{1.0 / node.texture->width, 1.0 / node.texture->height}
                   : Numbers{none, none};
  draw.uniforms["ss_model"] = {
      transform.scale.x,  0, 0, 0, 0, transform.scale.y, 0, 0, 0, 0, 1, 0, transform.origin.x,
      transform.origin.y, 0, 1};
  const double down = node.y_up ? -1 : 1;
  draw.uniforms["ss_projection"] = {2 / width, 0,  0,     0, 0, 2 * down / height, 0, 0, 0, 0, 1,
                                    0,         -1, -down, 0, 1};
}

std::vector<Draw> MoveVertices(const NodeGeometry& node, const GodotSource& source,
                               const Draw& draw, Engine& interpreter) {
  const Transform transform(node);
  const dialect::GodotShader& traits = source.traits;
  const Point start =
      traits.world_vertices ? transform.TopLeft() : Point{transform.local.x, transform.local.y};
  const Point size = traits.world_vertices ? Point{node.rect.width, node.rect.height}
                                           : Point{transform.local.width, transform.local.height};
  OwnedSurface results({4, traits.varyings.count}, Format::kFloat);
  Draw stage = draw;
  stage.shader = source.vertex;
  stage.target = &results.surface;
  stage.area = {0, 0, 4, traits.varyings.count};
  stage.output = {};
  stage.uniforms["ss_local_rect"] = {start.x, start.y, size.x, size.y};
  for (auto& [name, texture] : stage.textures)
    texture.sampler.mipmaps = false;  // A vertex has no derivatives.
  interpreter.Run(stage);

  std::array<Corner, 4> corners;
  for (int x = 0; Corner & corner : corners) {
    for (int i = 0; i < 4 * traits.varyings.count; ++i)
      corner.varyings.push_back(results.image.view().Plane(i / 4, i % 4)[x]);
    const Point vertex{corner.varyings[0], corner.varyings[1]};
    corner.at = OnSurface(
        node, traits.skips_transform || traits.world_vertices ? vertex : transform(vertex));
    ++x;
  }
  std::vector<Draw> draws;
  for (const size_t second : {1U, 2U}) {
    if (auto triangle = Triangle(node, {corners.data(), &corners[second], &corners[second + 1]},
                                 traits.varyings.flat, draw)) {
      draws.push_back(std::move(*triangle));
    }
  }
  return draws;
}

}  // namespace softshade
