/**
 * The library's own threads and time limits, and what can be told of the program's threads.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.support.thread;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
