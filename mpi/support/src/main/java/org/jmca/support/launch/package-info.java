/**
 * What the jmca command and a rank both need: the protocol between them, and the job's folder.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("2.0.0")
package org.jmca.support.launch;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
