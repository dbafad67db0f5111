/**
 * What jmca asks of Linux: futexes, namespaces, cgroups and the passing of descriptors.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.support.linux;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
