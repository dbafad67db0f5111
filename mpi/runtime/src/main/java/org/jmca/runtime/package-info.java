/** One rank, as the API facades use it. Programs and components do not. */
@Export
@Version("1.0.0")
package org.jmca.runtime;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
