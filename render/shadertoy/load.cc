#include "render/shadertoy/load.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/files.h"
#include "shader/dialect/wrappers.h"

namespace softshade {
namespace {

using Json = nlohmann::json;
using Channel = ShadertoySource::Channel;

const Json kNothing;

// Ids and booleans are numbers or strings, depending on the form.
std::string Text(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return "";
  if (found->is_structured()) Fail("\"{}\" is not a string or a number", key);
  return found->is_string() ? found->get<std::string>() : found->dump();
}

// Without a copy, which would recurse as deep as the file nests.
const Json& Member(const Json& object, const char* key, const Json& otherwise) {
  return object.contains(key) ? object[key] : otherwise;
}

const Json& FindShader(const Json& document) {
  const Json& list = Member(document, "shaders", document);
  if (list.is_array() && list.size() != 1)
    Fail("it holds {} shaders; keep one in each file", list.size());
  const Json& entry = list.is_array() ? list[0] : list;
  const Json& shader = Member(entry, "Shader", entry);
  if (!shader.contains("renderpass")) Fail("not a Shadertoy export: it has no \"renderpass\"");
  return shader;
}

std::string OutputId(const Json& pass) {
  const auto outputs = pass.find("outputs");
  return outputs == pass.end() || outputs->empty() ? "" : Text(outputs->at(0), "id");
}

class ExportReader {
 public:
  ExportReader(const Json& shader, Source& source) : source_(source) {
    const Json* image = nullptr;
    for (const Json& pass : shader.at("renderpass")) {
      const std::string type = Text(pass, "type");
      if (type == "common") common_.push_back(FileOf(pass));
      if (type == "buffer") passes_.push_back(&pass);
      if (type == "image") image = &pass;
    }
    if (image == nullptr) Fail("it has no Image pass");
    if (passes_.size() > 4) Fail("it has more than four buffers");
    if (common_.size() > 1) Fail("it has more than one Common tab");
    passes_.push_back(image);
  }

  void Read() {
    for (const Json* const pass : passes_) {
      std::array<Channel, 4> channels;
      channels.fill({.kind = Channel::Kind::kUnbound, .input = "", .media = ""});
      const Json& inputs = Member(*pass, "inputs", kNothing);
      if (inputs.size() > channels.size()) Fail("a pass has more than four inputs");
      for (const Json& input : inputs) {
        size_t index = 0;
        while (index < channels.size() && input.at("channel") != index) ++index;
        if (index == channels.size()) Fail("there is no channel '{}'", Text(input, "channel"));
        channels[index] = ReadChannel(input, index, Text(*pass, "name"));
      }
      source_.shadertoy.passes.push_back({nullptr, channels});
    }
  }

  void Wrap() {
    for (size_t i = 0; i < passes_.size(); ++i) {
      std::vector<SourceFile> files = common_;
      files.push_back(FileOf(*passes_[i]));
      source_.shader = source_.shadertoy.passes[i].shader =
          ShareShader(dialect::WrapShadertoy(std::move(files)));
    }
  }

 private:
  SourceFile FileOf(const Json& pass) const {
    const std::string tab = Text(pass, "name");
    const std::string name =
        fmt::format("{}[{}]", source_.name, tab.empty() ? Text(pass, "type") : tab);
    return {name, CleanText(pass.at("code").get<std::string>(), name)};
  }

  Channel ReadChannel(const Json& input, size_t index, const std::string& pass) {
    const std::string type = Text(input, input.contains("ctype") ? "ctype" : "type");
    const Json& sampler = Member(input, "sampler", kNothing);
    Channel channel;
    channel.sampler = {Text(sampler, "filter") != "nearest", Text(sampler, "filter") == "mipmap",
                       Text(sampler, "wrap") == "repeat" ? Wrap::kRepeat : Wrap::kClamp};
    channel.flip = Text(sampler, "vflip") == "true";
    if (type == "cubemap" || type == "volume") {
      Fail("iChannel{} of {} is a {}, which is not supported", index, pass,
           type == "volume" ? "volume texture" : "cube map");
    }
    if (type == "buffer") {
      const auto writer = std::find_if(passes_.begin(), passes_.end() - 1, [&](const Json* other) {
        return OutputId(*other) == Text(input, "id");
      });
      channel.buffer = static_cast<size_t>(writer - passes_.begin());
      channel.kind = writer == passes_.end() - 1 ? Channel::Kind::kUnbound : Channel::Kind::kBuffer;
    } else if (type == "keyboard" || type == "music" || type == "musicstream" || type == "mic") {
      channel.kind = type == "keyboard" ? Channel::Kind::kKeyboard : Channel::Kind::kAudio;
    } else if (type == "texture" || type == "video" || type == "webcam") {
      channel.media =
          fmt::format("the {} {}", type, Text(input, input.contains("src") ? "src" : "filepath"));
      channel.input = NameFor(channel.media, index);
    } else {
      Fail("iChannel{} of {} has the unknown type '{}'", index, pass, type);
    }
    return channel;
  }

  // A file is named for the channel that first reads it. Passes may use one channel for several.
  std::string NameFor(const std::string& media, size_t index) {
    for (int number = 1;; ++number) {
      const std::string name =
          fmt::format("iChannel{}{}", index, number == 1 ? "" : fmt::format("_{}", number));
      if (media_.try_emplace(name, media).first->second == media) return name;
    }
  }

  Source& source_;
  std::vector<SourceFile> common_;
  std::vector<const Json*> passes_;
  std::map<std::string, std::string> media_;  // By input name.
};

}  // namespace

void LoadShadertoyShader(SourceFile file, Source& source) {
  ShadertoySource::Pass& pass = source.shadertoy.passes.emplace_back();
  for (int i = 0; Channel & channel : pass.channels) channel.input = fmt::format("iChannel{}", i++);
  source.shader = pass.shader = ShareShader(dialect::WrapShadertoy({std::move(file)}));
}

std::shared_ptr<const Source> ParseShadertoyExport(const std::string& name,
                                                   const std::string& text) {
  auto source = std::make_shared<Source>();
  source->name = name;
  source->dialect = Dialect::kShadertoy;
  bool is_wrapping = false;  // Errors in code name their own tab and line.
  try {
    const Json document = Json::parse(text);
    ExportReader reader(FindShader(document), *source);
    reader.Read();
    is_wrapping = true;
    reader.Wrap();
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    Fail("{}: {}", name, what.substr(what.find("] ") + 2));
  } catch (const Error& error) {
    if (is_wrapping) throw;
    Fail("{}: {}", name, error.what());
  }
  return source;
}

}  // namespace softshade
