/**
 * Gogo's {@code mca:} commands, for every host in a container.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.base.shell;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
