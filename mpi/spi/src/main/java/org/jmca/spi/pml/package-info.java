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
 * <p>A standard send, and a blocking receive from one rank, go to the {@link
 * org.jmca.spi.pml.Channel} that the module has {@linkplain org.jmca.spi.pml.PmlModule#bind bound}
 * first, and become requests only if that declines. What a channel does must be what a request
 * would have done. Negative tags are the library's own messages.
 *
 * <p>{@link org.jmca.spi.pml.PmlModule#pending} must list every pending transfer. Finalize, {@code
 * jmca ctl status} and the search for deadlocks read it, and the last takes a send that is missing
 * from it for one that has left.
 *
 * <h2>Matching</h2>
 *
 * A message goes to the oldest posted receive that fits its communicator id, source and tag, and a
 * receive takes the oldest message that fits. Two messages of one sender never overtake each other.
 * {@code ANY_TAG} fits no negative tag. A module knows a communicator by its id alone, so a message
 * may arrive before its communicator has been made.
 *
 * <p>A send's {@linkplain org.jmca.spi.pml.Transfer#signature() signature} goes to the receive that
 * matches it. Collectives tell by it that ranks disagree, or that a call has failed.
 *
 * <h2>Ownership</h2>
 *
 * Requests belong to the caller. The module may use a request and its buffer from the call that
 * passes it until it completes it, which may be within that call. A failure that concerns one
 * message, such as truncation, completes that request with an error and disturbs no other.
 *
 * <h2>Failed peers</h2>
 *
 * When a peer dies in a job that survives it, the runtime has the module {@linkplain
 * org.jmca.spi.pml.PmlModule#abandon abandon} the transfers with it. All else is done through
 * {@code pending} and {@code cancel}, so a module need not know of revoked communicators.
 *
 * <h2>Wrappers</h2>
 *
 * A component that answers with {@link org.jmca.base.Offer#wrapping} goes around the winner, the
 * highest priority outermost. It extends {@link org.jmca.spi.pml.ForwardingPmlModule}, gets every
 * call and fragment first, and passes them to the module within. A wrapper may also:
 *
 * <ul>
 *   <li>talk to its peers with {@link org.jmca.spi.pml.PmlModule#WRAPPER_TAG}. All wrappers share
 *       that tag, and a peer without the wrapper drops such fragments;
 *   <li>{@linkplain org.jmca.spi.pml.ReceiveRequest#listenForMatch hear} which message a receive
 *       has matched, as long as it takes its listeners away before it hands over;
 *   <li>implement {@link org.jmca.spi.pml.ProgramObserver}, to be told of the program's requests
 *       and handles, and of Finalize;
 *   <li>add {@linkplain org.jmca.spi.pml.PmlState.Memo memos} to the state that it hands over,
 *       keeping those from within. Every wrapper of the successor sees them all, and reads its own
 *       topics. A memo that nobody reads is lost, so a wrapper must also work with none.
 * </ul>
 *
 * <h2>Swapping</h2>
 *
 * Once every pair has gone quiet, the old module {@linkplain org.jmca.spi.pml.PmlModule#handOver
 * hands over} its queues and transfers as a {@link org.jmca.spi.pml.PmlState}, which holds nothing
 * of its bundle, and the successor goes on from there. One that cannot read the details takes what
 * is pending, and refuses if a transfer is in flight. A swap also makes modules that never take
 * over, so closing one that was never called must have no effect that the user sees.
 */
@Export
@Version("2.0.0")
package org.jmca.spi.pml;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
