// Draws a transition between two buffers that the program owns, and saves it.
#include <softshade/softshade.h>

#include <iostream>
#include <vector>

int main(int argc, char** argv) try {
  constexpr int kWidth = 320;
  constexpr int kHeight = 180;
  constexpr size_t kPixels = size_t{kWidth} * kHeight;
  std::vector<uint32_t> red(kPixels, 0xff0000ff);
  std::vector<uint32_t> blue(kPixels, 0xffff0000);
  std::vector<uint32_t> frame(kPixels);
  const auto view = [](std::vector<uint32_t>& pixels) {
    return softshade::ImageView{reinterpret_cast<uint8_t*>(pixels.data()), kWidth, kHeight,
                                ptrdiff_t{4} * kWidth};
  };

  // softshade_add_shader() has compiled this shader into the program.
  softshade::Renderer renderer("iris.glsl", {.engine = softshade::EngineKind::kSimd});
  renderer.SetInput("from", view(red));
  renderer.SetInput("to", view(blue));
  renderer.Set("progress", {0.5});
  renderer.Render(view(frame));
  softshade::WriteImage(argc > 1 ? argv[1] : "iris.png", view(frame));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
