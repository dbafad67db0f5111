/**
 * The ptl framework: a rank's link to whatever started it. It carries no MPI message.
 *
 * <h2>Selection</h2>
 *
 * One component wins, by priority. {@link PtlComponent#query} only looks at the environment: it
 * must not talk to the launcher, because it may lose, or may be opening beside the module that it
 * is about to replace.
 *
 * <h2>Calls, in order</h2>
 *
 * <ol>
 *   <li>{@link PtlModule#connect}, once in the life of a rank. The runtime owns the {@link
 *       LauncherLink} that it returns, and closes it last of all. The connection in it must not
 *       join the module's scope.
 *   <li>{@link PtlModule#attach}: the module starts to serve the link.
 *   <li>{@code put}, {@code fence}, {@code get}, {@code hostName} and {@code abort}, from any
 *       thread. They may block, so they are never called under the rank's lock. A value that was
 *       put before a fence can be got by every rank at any time after that fence.
 *   <li>{@link PtlModule#finish} tells the launcher that this rank ends in order. A rank that
 *       leaves without it fails the job.
 *   <li>{@link PtlModule#detach}, then the module's scope closes.
 * </ol>
 *
 * <p>Keys and values stay within {@link PtlModule#MAX_KEY_LENGTH} and {@link
 * PtlModule#MAX_VALUE_LENGTH}. If the JVM shuts down before {@code finish}, the runtime calls
 * {@link PtlModule#abandon} from a shutdown hook.
 *
 * <p>Ranks that are threads of one JVM find a {@link ThreadLauncher} in their context, and their
 * module offers the job's {@linkplain PtlModule#sharedWithThreads shared map}. A rank may spawn
 * only if its module {@linkplain PtlModule#allowsSpawn allows} it.
 *
 * <h2>Swapping</h2>
 *
 * The runtime detaches the old module and attaches the successor to the link that {@code detach}
 * returned. It has no other call in progress meanwhile. A link holds only objects of the JDK and of
 * this SPI, and no thread of the old module outlives {@code detach}, so the old bundle can be
 * collected. A successor refuses a link whose protocol it does not speak. If any rank refuses the
 * swap, the old module is attached again.
 *
 * <h2>Failures</h2>
 *
 * A call that cannot reach the launcher throws {@link org.jmca.spi.MpiError}. What happens between
 * calls is reported to {@link PtlEvents}. A job that is to survive its ranks' deaths ends Init with
 * {@link PtlModule#surviveFailures}. A module never ends the JVM: that is for the runtime, which
 * knows whether it owns it.
 */
@Export
@Version("1.1.0")
package org.jmca.spi.ptl;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
