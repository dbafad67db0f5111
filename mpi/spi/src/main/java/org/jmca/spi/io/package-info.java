/**
 * The io framework: the storage behind a file that a group of ranks has opened together.
 *
 * <h2>Selection</h2>
 *
 * Components are queried for each open and each delete, and the highest priority wins. A query must
 * not communicate or touch the file. The members of a file verify that they chose alike.
 *
 * <h2>Who does what</h2>
 *
 * The runtime checks arguments and access modes. It keeps the {@link org.jmca.spi.io.View}, both
 * file pointers and the lock of atomic mode, runs non-blocking calls on threads of its own, and
 * tells every member of a collective call's failure. A module moves bytes between memory and
 * storage, converts them, and decides how a collective access is spread over the members.
 *
 * <h2>Calls</h2>
 *
 * No method is called under the rank's lock, and any may block. Several threads may be in a module
 * at once, but only one in a collective method. The caller may be interrupted, which must harm
 * neither the call nor the file. Only the calling thread may touch the memory of an {@link
 * org.jmca.spi.io.Access}, and only until the call returns.
 *
 * <p>{@link org.jmca.spi.io.IoModule#open} runs on rank 0 before the others, and {@link
 * org.jmca.spi.io.IoModule#finish} before the module's scope closes. A module made for a delete is
 * never opened. Only {@code readAll} and {@code writeAll} are collective, and they exchange data
 * through the {@link org.jmca.spi.io.FileGroup}.
 *
 * <p>A write disturbs no byte but its own, whichever hosts write beside it. Once it has returned,
 * the reads and the size of every member show it: atomic mode and {@code sync} rely on that.
 *
 * <p>A failure is an {@link org.jmca.spi.MpiError} of the class that the standard gives it. In a
 * collective method, a module whose storage fails still completes its exchanges, and throws
 * afterwards, so that no member is left waiting.
 *
 * <h2>Swapping</h2>
 *
 * An open file keeps its module, whose component drains until the last such file has closed. Files
 * opened later select afresh. If the container stops the bundle, the module's scope closes and
 * every later call on the file fails; a collective method that the members have just agreed on is
 * still called, and still completes its exchanges.
 */
@Export
@Version("1.0.0")
package org.jmca.spi.io;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
