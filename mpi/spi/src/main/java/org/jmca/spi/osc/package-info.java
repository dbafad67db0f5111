/**
 * The osc framework: one-sided access to the memory of a window's members.
 *
 * <h2>Selection</h2>
 *
 * Every component is queried on every member for each new window, and opens nothing yet. The
 * runtime tries those that all members offer with one wire version, in the first member's order of
 * priority. Each member's module {@linkplain org.jmca.spi.osc.OscModule#prepare prepares}, and then
 * {@linkplain org.jmca.spi.osc.OscModule#connect connects} with what all have published. If either
 * fails anywhere, all members close that module and try the next.
 *
 * <h2>Who does what</h2>
 *
 * A module moves data, keeps accumulates atomic and in order, grants locks, and carries {@linkplain
 * org.jmca.spi.osc.Signal signals}. The runtime keeps the epochs, builds fence and
 * post-start-complete-wait from flushes and signals, and does all the waiting: no method of a
 * module waits for another member's program.
 *
 * <p>Locks, unlocks and signals are called under the rank's lock. Whatever grants a lock or raises
 * a signal wakes the rank that waits for it. A shared lock stands back for a waiting exclusive one
 * no longer than {@link org.jmca.spi.osc.OscModule#COURTESY_NANOS}. While a module {@linkplain
 * org.jmca.spi.osc.OscModule#needsPolling needs polling}, the service thread polls more often for a
 * program that computes.
 *
 * <h2>Accesses</h2>
 *
 * Accesses and flushes are called without the rank's lock, by any number of threads. Ranks count in
 * the window's group. An access has at least one byte, lies in an epoch, and its local buffers have
 * been checked. Its address is the byte offset of the target type's origin, and the runtime has
 * checked the range, except in a dynamic window. There the target {@linkplain
 * org.jmca.spi.osc.OscContext#find looks it up}; an access outside touches nothing, and fails a
 * later flush. So does an atomic access that does not {@linkplain org.jmca.spi.op.Predefined#suits
 * suit} the {@linkplain org.jmca.spi.osc.OscContext#kindOf kind} of attached memory, or meets
 * numbers in another byte order there. Local buffers belong to the module until a flush has
 * completed. A module that queues accesses caps them by reporting {@linkplain
 * org.jmca.spi.osc.OscModule#congestion congestion}.
 *
 * <h2>Fragments</h2>
 *
 * A module may send over {@linkplain org.jmca.spi.btl.Route routes}, with the tags from {@link
 * org.jmca.spi.osc.OscModule#FIRST_TAG} to {@link org.jmca.spi.osc.OscModule#LAST_TAG}. A fragment
 * begins with the receiver's {@linkplain org.jmca.spi.osc.OscContext#number number} for the window,
 * as an int in the machine's order. Routes outlive swaps of transports and of the pml.
 *
 * <h2>Closing and swapping</h2>
 *
 * A window keeps its module until it is freed, so a component that has been replaced drains. The
 * runtime calls {@link org.jmca.spi.osc.OscModule#stop} and then closes the module's scope. If the
 * container stops the bundle first, the window fails on every member. So it does if a member dies,
 * and {@code stop} must then end any spinning for that member.
 */
@Export
@Version("1.1.0")
package org.jmca.spi.osc;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
