"""Results that need no data: the papers reproduced, recovery, and power."""
