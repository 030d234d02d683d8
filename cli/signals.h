// What the program does when a signal ends it or suspends it.
#pragma once

#include <string>
#include <string_view>

namespace muster {

/// From now on a fatal signal tidies up before it kills. One that the program was started with
/// ignored, as by `nohup`, stays ignored.
void catch_signals();

/// From now on the first Ctrl-C only asks the work to stop, so that its results can be written.
void defer_interrupt();
bool was_interrupted();
/// Dies of a deferred Ctrl-C, if there was one. A shell stops its script only for a command that
/// the signal has killed.
void die_if_interrupted();

/// Names the one file that a fatal signal is to remove. An empty path is none.
void remove_on_signal(const std::string& path);

/// The third sequence empties the terminal's scrollback too.
inline constexpr std::string_view kClearScreen = "\033[H\033[2J\033[3J";

/// Has any signal that gives the terminal back to the shell clear it first. After Ctrl-Z, the page
/// is shown again. It has to stay unchanged until the next call, and null is for no secrets.
void clear_screen_on_signal(const std::string* page);

}  // namespace muster
