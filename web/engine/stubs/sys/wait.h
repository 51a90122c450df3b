/* CaDiCaL includes this, and WASI lacks it. See ../processes.h. */
