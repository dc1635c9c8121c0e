#include "apps/program.hpp"
#include "apps/terminal.hpp"

int main(int argc, char** argv) {
  glyphsift::show_progress();
  return glyphsift::run_program({argv + 1, argv + argc});
}
