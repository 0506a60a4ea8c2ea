// Where a Godot node's pixels are, and what its shader is told of that.
#pragma once

#include "render/host.h"

namespace softshade {

struct NodeGeometry {
  Size canvas;
  bool y_up = false;
  Rect rect;
  std::optional<Size> texture;  // A sprite's. Without one the node is a ColorRect.
};

// Sets the draw's area, and the uniforms that place the node.
void PlaceNode(const NodeGeometry& node, Draw& draw);

// Runs vertex() for the quad's corners, and gives a draw for each of the two triangles.
std::vector<Draw> MoveVertices(const NodeGeometry& node, const GodotSource& source,
                               const Draw& draw, Engine& interpreter);

}  // namespace softshade
