/**
 * The rank of somebody else's OSGi container.
 *
 * <p>While the runtime bundle is active it registers a {@link org.jmca.runtime.osgi.SharedRank},
 * from which the facades lease the rank, and the shell's commands. A property of that service says
 * whether the active components are enough. When the container begins to stop, before any bundle
 * has, the services go first, so that their users can still communicate as they let go. Then the
 * rank finalizes.
 */
package org.jmca.runtime.osgi;
