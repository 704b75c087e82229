/* Holds the generated constants. */
#include "translate/math/constants.h"

#include "translate/math/constants.def"

const Constants *math_constants(IrType type)
{
    return type == IR_FLOAT ? &OF_FLOAT : &OF_DOUBLE;
}
