#include "gpu_check/context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

#include "core/fail.h"

namespace softshade::gpu_check {
namespace {

template <class Function>
Function Symbol(void* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(library, name));
}

template <class GetAddress>
std::shared_ptr<Context> Complete(Context context, GetAddress get_address,
                                  std::string_view interface) {
  context.make_current();
#define SOFTSHADE_GL_LOAD(name) \
  context.name = reinterpret_cast<decltype(context.name)>(get_address("gl" #name));
  SOFTSHADE_GL_FUNCTIONS(SOFTSHADE_GL_LOAD)
  const auto text = [&](GLenum name) {
    return reinterpret_cast<const char*>(context.GetString(name));
  };
  context.description =
      fmt::format("{}, {}, through {}", text(GL_RENDERER), text(GL_VERSION), interface);
  return std::make_shared<Context>(std::move(context));
}

std::shared_ptr<Context> OpenOsMesa() {
  void* const library = dlopen("libOSMesa.so.8", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  // From osmesa.h, which cannot be included beside glcorearb.h, and which Mesa 25.1 dropped.
  enum : int { kFormat = 0x22, kProfile = 0x33, kCore = 0x34, kMajorVersion = 0x36 };
  const int attributes[] = {kFormat, GL_RGBA, kProfile, kCore, kMajorVersion, 4, 0};
  void* const handle = Symbol<void* (*)(const int*, void*)>(library, "OSMesaCreateContextAttribs")(
      attributes, nullptr);
  if (handle == nullptr) return nullptr;
  Context context;
  context.owner.reset(handle, Symbol<void (*)(void*)>(library, "OSMesaDestroyContext"));
  const auto current = Symbol<void* (*)()>(library, "OSMesaGetCurrentContext");
  const auto make_current =
      Symbol<GLboolean (*)(void*, void*, GLenum, GLsizei, GLsizei)>(library, "OSMesaMakeCurrent");
  context.make_current = [=, unused_window = std::make_shared<uint32_t>()] {
    if (current() != handle) make_current(handle, unused_window.get(), GL_UNSIGNED_BYTE, 1, 1);
  };
  return Complete(std::move(context),
                  Symbol<void* (*)(const char*)>(library, "OSMesaGetProcAddress"), "OSMesa");
}

#define SOFTSHADE_EGL(Type, name) reinterpret_cast<Type>(get_address(name))

std::shared_ptr<Context> OpenEglDisplay(PFNEGLGETPROCADDRESSPROC get_address, EGLenum platform,
                                        void* device) {
  EGLDisplay display = SOFTSHADE_EGL(PFNEGLGETPLATFORMDISPLAYEXTPROC, "eglGetPlatformDisplayEXT")(
      platform, device, nullptr);
  if (display == EGL_NO_DISPLAY ||
      SOFTSHADE_EGL(PFNEGLINITIALIZEPROC, "eglInitialize")(display, nullptr, nullptr) == 0)
    return nullptr;
  const auto bind = SOFTSHADE_EGL(PFNEGLBINDAPIPROC, "eglBindAPI");
  bind(EGL_OPENGL_API);
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_OPENGL_PROFILE_MASK,
                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  EGLContext handle = SOFTSHADE_EGL(PFNEGLCREATECONTEXTPROC, "eglCreateContext")(
      display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  if (handle == EGL_NO_CONTEXT) return nullptr;
  const auto make_current = SOFTSHADE_EGL(PFNEGLMAKECURRENTPROC, "eglMakeCurrent");
  const auto current = SOFTSHADE_EGL(PFNEGLGETCURRENTCONTEXTPROC, "eglGetCurrentContext");
  const auto destroy = SOFTSHADE_EGL(PFNEGLDESTROYCONTEXTPROC, "eglDestroyContext");
  Context context;
  context.owner.reset(handle, [=](EGLContext /*same*/) {
    if (current() == handle) make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    destroy(display, handle);
  });
  context.make_current = [=] {
    if (current() == handle) return;
    bind(EGL_OPENGL_API);
    if (make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, handle) == 0)
      Fail("an OpenGL renderer can be used from only one thread");
  };
  return Complete(std::move(context), get_address, "EGL");
}

std::shared_ptr<Context> OpenEgl(bool gpu_only) {
  void* const library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return nullptr;
  const auto get_address = Symbol<PFNEGLGETPROCADDRESSPROC>(library, "eglGetProcAddress");
  const auto query_devices = SOFTSHADE_EGL(PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT");
  const auto query_string =
      SOFTSHADE_EGL(PFNEGLQUERYDEVICESTRINGEXTPROC, "eglQueryDeviceStringEXT");
  if (query_devices == nullptr || query_string == nullptr) return nullptr;
  EGLDeviceEXT devices[16];
  EGLint count = 0;
  query_devices(std::size(devices), devices, &count);
  for (int i = 0; i < count; ++i) {
    const char* const extensions = query_string(devices[i], EGL_EXTENSIONS);
    if (extensions != nullptr &&
        std::string_view(extensions).find("EGL_MESA_device_software") != std::string_view::npos)
      continue;
    if (auto context = OpenEglDisplay(get_address, EGL_PLATFORM_DEVICE_EXT, devices[i]))
      return context;
  }
  return gpu_only ? nullptr : OpenEglDisplay(get_address, EGL_PLATFORM_SURFACELESS_MESA, nullptr);
}

}  // namespace

std::shared_ptr<Context> OpenContext() {
  const char* const variable = std::getenv("SOFTSHADE_GL");
  const std::string_view choice = variable != nullptr ? variable : "";
  if (!choice.empty() && choice != "osmesa" && choice != "egl")
    Fail("SOFTSHADE_GL: '{}' is not osmesa or egl", choice);
  std::shared_ptr<Context> context;
  if (choice.empty()) context = OpenEgl(/*gpu_only=*/true);
  if (!context && choice != "egl") context = OpenOsMesa();
  if (!context && choice != "osmesa") context = OpenEgl(/*gpu_only=*/false);
  if (!context)
    Fail<MissingError>("no OpenGL 4 driver; install libosmesa6, or libegl1 and libegl-mesa0");
  return context;
}

}  // namespace softshade::gpu_check
