#include "storage/formats/log.h"

static int read_byte(void *file, Fault *fault)
{
    int byte = getc_unlocked(file);
    if (byte != EOF)
        return byte;
    if (!ferror(file))
        return SOURCE_END;
    fault_from_errno(fault, "read it");
    return SOURCE_FAILED;
}

WorldHistory *log_history(FILE *file)
{
    return lines_history((ByteSource){read_byte, file}, false);
}

WorldHistory *inputs_history(FILE *file)
{
    return lines_history((ByteSource){read_byte, file}, true);
}
