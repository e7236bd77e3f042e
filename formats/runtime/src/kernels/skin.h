// Compiled once for each back end, inside its namespace; see dispatch.h.
