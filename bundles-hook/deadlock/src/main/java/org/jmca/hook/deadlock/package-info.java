/**
 * Finds deadlocks.
 *
 * <p>Once a rank has a long wait, a thread of its own tells the first living rank its dependencies:
 * whose programs would have to act for it to go on. It speaks again only when they change, so ranks
 * that wait an hour for one that computes say nothing meanwhile. If the {@code WaitForGraph} has
 * ranks that only each other could release, that rank's {@code DeadlockDetector} takes two
 * snapshots of those, a second apart. They are deadlocked if each is in the same wait both times,
 * has looked again in between, and has received every fragment that the others sent it.
 *
 * <p>The job ends only if nothing else could call MPI on those ranks: {@code OtherThreads} counts
 * every thread of the JVM that is not shown to be harmless, and {@code Callbacks} what needs none.
 * A rank that does not answer, or is of another job, counts as able to move.
 *
 * <p>A rank whose main method has returned without Finalize has its {@code LingeringThreads}
 * watched.
 */
package org.jmca.hook.deadlock;
