/**
 * The pml framework: matches messages with receives, and moves them over {@linkplain
 * org.jmca.spi.btl.Route routes}.
 *
 * <h2>Selection</h2>
 *
 * The highest priority wins, and every rank must choose the same name and wire version.
 *
 * <h2>Calls</h2>
 *
 * Every method runs under the rank's lock, with arguments already checked, and never waits or
 * polls. The module gets the fragments whose tag is below 16. It activates a {@link
 * org.jmca.spi.Progress.Source} while it has something to send that a route has refused.
 *
 * <h2>Matching</h2>
 *
 * A message goes to the oldest posted receive that fits its communicator id, source and tag, and a
 * receive takes the oldest message that fits. Two messages of one sender never overtake each other.
 * {@code ANY_TAG} fits no negative tag. A module knows a communicator by its id alone, so a message
 * may arrive before its communicator has been made.
 *
 * <h2>Ownership</h2>
 *
 * Requests belong to the caller. The module may use a request and its buffer from the call that
 * passes it until it completes it, which may be within that call. A failure that concerns one
 * message, such as truncation, completes that request with an error and disturbs no other.
 *
 * <h2>Wrappers</h2>
 *
 * A wrapper gets every call and fragment first, and passes them to the module within. It may talk
 * to its peers with {@link org.jmca.spi.pml.PmlModule#WRAPPER_TAG}, follow the program as a {@link
 * org.jmca.spi.pml.ProgramObserver}, and leave memos in the state that it hands over.
 *
 * <h2>Swapping</h2>
 *
 * Once every pair has gone quiet, the old module {@linkplain org.jmca.spi.pml.PmlModule#handOver
 * hands over} its queues and transfers as a {@link org.jmca.spi.pml.PmlState}, which holds nothing
 * of its bundle, and the successor goes on from there. A swap also makes modules that never take
 * over, so closing one that was never called must have no effect that the user sees.
 */
@Export
@Version("1.0.0")
package org.jmca.spi.pml;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
