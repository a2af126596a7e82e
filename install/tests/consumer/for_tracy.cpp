/* record.c's frames, from a program that was written for Tracy. */
#include <tracy/Tracy.hpp>

int main()
{
    for (int i = 0; i < 3; i++) {
        ZoneScopedN("frame");
        ZoneNamedN(input, "input", true);
        ZoneNamedN(render, "render", true);
    }
}
