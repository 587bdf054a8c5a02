// Linked into programs that are built with the address sanitizer. Mesa's driver is unloaded with the last OpenGL
// context, and what its global variables held would then be reported as leaked. So nothing is unloaded.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
