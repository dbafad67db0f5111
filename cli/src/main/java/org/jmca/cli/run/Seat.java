package org.jmca.cli.run;

/**
 * A rank on its host.
 *
 * @param app the index of its program
 * @param slot its cores as a rank file gives them, or empty
 */
record Seat(int rank, int app, String slot) {}
