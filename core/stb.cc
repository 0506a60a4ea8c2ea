// Compiles stb, with libdeflate behind its PNG writer: stb's own compressor is ten times slower.
#include <libdeflate.h>

#include <cstdlib>

#include "core/limits.h"

namespace {

unsigned char* Compress(const unsigned char* data, int size, int* compressed_size, int level) {
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(level);
  if (compressor == nullptr) return nullptr;
  const size_t bound = libdeflate_zlib_compress_bound(compressor, static_cast<size_t>(size));
  auto* compressed = static_cast<unsigned char*>(std::malloc(bound));
  if (compressed != nullptr) {
    *compressed_size = static_cast<int>(
        libdeflate_zlib_compress(compressor, data, static_cast<size_t>(size), compressed, bound));
  }
  libdeflate_free_compressor(compressor);
  return compressed;
}

}  // namespace

#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS softshade::limits::kImageSide
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

#define STBIW_ZLIB_COMPRESS Compress
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, static_cast<size_t>(size))
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>
