/**
 * Looks at a running job: {@code jmca ctl status}, and the search for deadlocks.
 *
 * <p>Once a rank has waited for a second, a thread of its own tells rank 0 its {@code Stance}:
 * whose programs would have to act for it to go on. It speaks again only when that changes, so
 * ranks that wait an hour for one that computes say nothing meanwhile. If the stances hold a {@code
 * Knot}, some ranks that only each other could release, rank 0's {@code Referee} takes two {@code
 * Snapshot}s of those ranks, a second apart. They are deadlocked if each is in the same wait both
 * times, has looked again in between, and has received every fragment that the others sent it.
 *
 * <p>The job ends only if nothing else could call MPI on those ranks: {@code OtherThreads} counts
 * every thread of the JVM that is not shown to be harmless, and {@code Callbacks} what needs none.
 *
 * <p>A rank whose main method has returned without Finalize has its {@code Stragglers} watched.
 *
 * <p>Whatever is not understood counts as able to move: an unknown kind of wait, a rank that does
 * not answer, a rank of another job. A new kind of wait is thus safe, and is found once {@code
 * Awaited} knows it.
 */
package org.jmca.runtime.inspect;
