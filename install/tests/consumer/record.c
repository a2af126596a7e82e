/* A user's program, valid as C and as C++. It records three frames to the file that it is given. */
#include <tprof/tprof.h>

int main(int argc, char **argv)
{
    if (argc != 2 || tprof_session_start(argv[1]) != 0)
        return 1;
    for (int frame = 0; frame < 3; frame++) {
        TPROF_ZONE(tprof_thread(), "frame");
        TPROF_BEGIN(tprof_thread(), "input");
        TPROF_NEXT(tprof_thread(), "render");
        TPROF_END(tprof_thread());
    }
    return tprof_session_stop().error;
}
