/** What several bundles need and no contract names: shared-memory files and libc bindings. */
@Export
@Version("1.0.0")
package org.jmca.support;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
