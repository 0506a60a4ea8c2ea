// stb_image_write as it comes, with its own compressor, for comparison.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#include "core/image.h"

namespace softshade {

size_t PlainStbPngBytes(const ImageView& image) {
  int size = 0;
  std::free(stbi_write_png_to_mem(image.data, static_cast<int>(image.stride), image.width,
                                  image.height, 4, &size));
  return static_cast<size_t>(size);
}

}  // namespace softshade
