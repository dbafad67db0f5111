/**
 * Runs a planned job: starts the ranks, serves their links, carries their output, and ends them.
 *
 * <p>{@link org.jmca.cli.job.Job} does all deciding on one thread. The threads that wait for a
 * process, a pipe or a signal only post events to it.
 */
package org.jmca.cli.job;
