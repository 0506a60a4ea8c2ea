#include "simd/jit/compiler.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <span>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/job_text.h"
#include "core/process.h"

namespace softshade {
namespace embedded {
// The headers that a kernel includes, each as its path and its text.
extern const std::span<const std::pair<std::string_view, std::string_view>> kKernelHeaders;
}  // namespace embedded

namespace simd {
namespace fs = std::filesystem;
namespace {

constexpr const char* kKernelFile = "kernel.so";
constexpr const char* kHeaderFile = "prelude.h.gch";  // GCC and Clang both look for this name.
constexpr const char* kPrelude = "prelude.h";
// Precompiling the headers takes as long as it then saves on this many kernels.
constexpr uintmax_t kKernelsWorthAHeader = 4;

void WriteHeaders(const fs::path& folder) {
  for (const auto& [name, text] : embedded::kKernelHeaders) WriteFile(folder / name, text);
  WriteFile(folder / kPrelude, "#include \"simd/kernel-inl.h\"\n");
}

std::string CompilerName() {
  const char* const chosen = std::getenv("SOFTSHADE_CXX");
  return chosen != nullptr && *chosen != '\0' ? chosen : "c++";
}

fs::path FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return access(name.c_str(), X_OK) == 0 ? fs::absolute(name) : fs::path();
  const char* const search = std::getenv("PATH");
  for (const std::string_view folder : Split(search != nullptr ? search : "", ':')) {
    fs::path path = fs::path(folder) / name;
    if (path.is_absolute() && access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

// Changes when the file is replaced, as by an upgrade.
std::string Identity(const fs::path& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return fmt::format("{} {} {}\n", path.string(), status.st_size, status.st_mtime);
}

}  // namespace

Compiler::Compiler(int64_t target)
    : path_(FindProgram(CompilerName())),
      flags_{"-std=c++20",
             "-O2",
             "-ffp-contract=off",
             "-fno-math-errno",
             "-fno-strict-aliasing",
             "-fno-exceptions",
             "-fno-tree-vectorize",
             "-fPIC",
             "-fvisibility=hidden",
             "-pipe",
             "-w",
             "-DNDEBUG",
             "-DHWY_COMPILE_ONLY_STATIC",
             fmt::format("-DHWY_BASELINE_TARGETS={}LL", target),
             fmt::format("-I{}", SOFTSHADE_HIGHWAY_INCLUDE)} {
  for (const std::string_view flag : Split(SOFTSHADE_KERNEL_FLAGS, ' ')) {
    if (!flag.empty()) flags_.emplace_back(flag);
  }
  std::string everything = Identity(path_) + Identity(SOFTSHADE_HIGHWAY_INCLUDE "/hwy/highway.h") +
                           fmt::format("{}", fmt::join(flags_, " "));
  for (const auto& [name, text] : embedded::kKernelHeaders) everything += text;
  header_key_ = "h" + Hash(everything);
}

const Cache& Compiler::cache() {
  if (!cache_) cache_ = std::make_unique<Cache>(Cache::DefaultFolder());
  return *cache_;
}

void Compiler::RequireCompiler() const {
  if (path_.empty())
    Fail<MissingError>("no C++ compiler: cannot find {}; install g++ or set SOFTSHADE_CXX",
                       CompilerName());
}

std::string Compiler::KeyOf(const KernelSource& source) const {
  return "k" + Hash(header_key_ + WrapForLoading({}) + source.fingerprint);
}

std::optional<double> Compiler::SecondsToBuild(const KernelSource& source) {
  if (!path_.empty() && cache().Has(KeyOf(source))) return std::nullopt;
  constexpr double kForHeader = 0.6;
  constexpr double kForAnyKernel = 0.25;
  constexpr double kPerInstruction = 0.0007;
  return (!path_.empty() && cache().Has(header_key_) ? 0 : kForHeader) + kForAnyKernel +
         kPerInstruction * source.instructions;
}

// The compiler writes under a name of its own: one that outlives a killed parent then does no harm.
void Compiler::Run(std::vector<std::string> arguments, const fs::path& product) const {
  PendingFile output(product);
  arguments.insert(arguments.begin(), flags_.begin(), flags_.end());
  arguments.insert(arguments.begin(), path_);
  arguments.insert(arguments.end(), {"-o", output.path()});
  Process compiler(arguments, {});
  const std::optional<bool> succeeded = compiler.Wait(seconds_);
  if (!succeeded) {
    Fail<MissingError>(
        "compiling the kernel passed the limit of {} s; allow it more with SOFTSHADE_CXX_TIMEOUT, "
        "or use --engine ref",
        seconds_);
  }
  if (!*succeeded) {
    Fail("{} could not build a kernel (it needs Highway's headers, libhwy-dev):\n{}",
         path_.string(), compiler.Messages());
  }
  output.Commit();
}

void Compiler::BuildKernel(const KernelSource& source, const fs::path& product) {
  fs::path headers = product.parent_path();
  std::optional<Cache::Held> precompiled;
  if (cache().Has(header_key_) || cache().Count(header_key_) >= kKernelsWorthAHeader) {
    precompiled = cache().FindOrBuild(header_key_, kHeaderFile, [&](const fs::path& to) {
      WriteHeaders(to.parent_path());
      Run({"-x", "c++-header", to.parent_path() / kPrelude}, to);
    });
    headers = precompiled->path.parent_path();
  } else {
    WriteHeaders(headers);
  }
  const fs::path file = product.parent_path() / "kernel.cc";
  WriteFile(file, WrapForLoading(source));
  Run({"-include", headers / kPrelude, "-I", headers, "-shared", "-nostdlib", file}, product);
}

std::shared_ptr<const Kernel> Compiler::Load(const KernelSource& source) {
  RequireCompiler();
  const Cache::Held library = cache().FindOrBuild(
      KeyOf(source), kKernelFile, [&](const fs::path& product) { BuildKernel(source, product); });
  void* const handle = dlopen(library.path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr)
    Fail<MissingError>(
        "cannot load a kernel: {}; set SOFTSHADE_CACHE_DIR to a folder that allows programs",
        dlerror());
  const std::shared_ptr<void> owner(handle, dlclose);
  const auto entry = reinterpret_cast<const Kernel* (*)()>(dlsym(handle, "softshade_kernel"));
  if (entry == nullptr)
    Fail<MissingError>("{} is not a kernel; check SOFTSHADE_CXX", library.path.string());
  return {owner, entry()};
}

}  // namespace simd
}  // namespace softshade
