#pragma once

namespace stand_in
{

// Poisons every __shared__ variable of the program. Does nothing in a stripped executable.
void poison_shared_memory();

} // namespace stand_in
