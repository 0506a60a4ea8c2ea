#include <libexif/exif-data.h>
#include <libexif/exif-utils.h>
#include <turbojpeg.h>

#include <span>

#include "core/codecs.h"
#include "core/fail.h"

namespace softshade {
namespace {

int ExifOrientation(std::string_view file) {
  const std::shared_ptr<ExifData> exif(
      exif_data_new_from_data(BytesOf(file), static_cast<unsigned>(file.size())), exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

// Cameras store the sensor's rows, and a tag that says which way is up.
Image Upright(const Image& stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const ImageView& from = stored.view();
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright(transposed ? Size{from.height, from.width} : from.size());
  for (int y = 0; y < from.height; ++y) {
    const uint32_t* row = from.Pixels(from_bottom ? from.height - 1 - y : y);
    for (int x = 0; x < from.width; ++x) {
      upright.view().Pixels(transposed ? x : y)[transposed ? y : x] =
          row[from_right ? from.width - 1 - x : x];
    }
  }
  return upright;
}

// Cameras often leave stray bytes, which give a warning too but lose nothing.
void CheckStep(int status, tjhandle decoder) {
  if (status == 0) return;
  const std::string_view why = tjGetErrorStr2(decoder);
  const bool is_loss =
      why.find("remature") != std::string_view::npos ||
      (why.starts_with("Corrupt") && why.find("extraneous") == std::string_view::npos);
  if (is_loss || tjGetErrorCode(decoder) != TJERR_WARNING) Fail("cannot decode JPEG: {}", why);
}

// Such files store each ink inverted, as Adobe's do.
void CmykToRgba(const Image& image) {
  const std::span bytes(image.view().data, image.bytes());
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<uint8_t>(i % 4 == 3 ? 255 : (bytes[i] * bytes[i | 3] + 127) / 255);
}

}  // namespace

// The accurate DCT is in integers, so every CPU gives the same bytes.
Image DecodeJpeg(std::string_view file) {
  const std::shared_ptr<void> decoder(tjInitDecompress(), tjDestroy);
  Size size;
  int sampling = 0;
  int colours = 0;
  CheckStep(tjDecompressHeader3(decoder.get(), BytesOf(file), file.size(), &size.width,
                                &size.height, &sampling, &colours),
            decoder.get());
  const Image image(size);
  const bool is_cmyk = colours == TJCS_CMYK || colours == TJCS_YCCK;
  CheckStep(tjDecompress2(decoder.get(), BytesOf(file), file.size(), image.view().data, size.width,
                          0, size.height, is_cmyk ? TJPF_CMYK : TJPF_RGBA,
                          TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS),
            decoder.get());
  if (is_cmyk) CmykToRgba(image);
  return Upright(image, ExifOrientation(file));
}

std::string EncodeJpeg(const ImageView& image) {
  if (image.format != Format::kRgba8 || image.stride < 0)
    return EncodeJpeg(Converted(image, Format::kRgba8).view());
  constexpr int kQuality = 95;
  const std::shared_ptr<void> encoder(tjInitCompress(), tjDestroy);
  uint8_t* bytes = nullptr;
  unsigned long count = 0;
  const int status = tjCompress2(encoder.get(), image.data, image.width,
                                 static_cast<int>(image.stride), image.height, TJPF_RGBX, &bytes,
                                 &count, TJSAMP_444, kQuality, TJFLAG_ACCURATEDCT);
  const std::shared_ptr<uint8_t> owner(bytes, tjFree);
  if (status != 0) Fail("cannot encode JPEG: {}", tjGetErrorStr2(encoder.get()));
  return {reinterpret_cast<const char*>(bytes), count};
}

}  // namespace softshade
