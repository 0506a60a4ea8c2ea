#pragma once

namespace softshade::cli {

// Turns Ctrl-C into an exception, and a crash or a hang inside the OpenGL driver into a message.
void HandleSignals();

}  // namespace softshade::cli
