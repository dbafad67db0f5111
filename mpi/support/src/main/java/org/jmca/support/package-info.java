/**
 * What several bundles need and no contract names: shared-memory files, libc bindings and call
 * sites.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.support;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
