/**
 * What several of jmca's modules need to know of the JVM and the machine.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.base.util;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
