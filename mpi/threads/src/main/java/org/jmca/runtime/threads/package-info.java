/**
 * A launcher whose ranks are threads of this JVM, in one container. Each has a {@link
 * org.jmca.runtime.Rank} of its own, which reaches the launcher through the component ptl/thread.
 *
 * <p>The first rank to fail fails the job, and from then on every rank's MPI calls throw. Only
 * {@code ThreadMain} exits the JVM.
 *
 * <p>Only {@link org.jmca.runtime.threads.Ranks} is promised.
 */
package org.jmca.runtime.threads;
