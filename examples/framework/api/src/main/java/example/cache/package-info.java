/** The cache framework: what its hosts and its components compile against. */
@Export
@Version("1.0.0")
package example.cache;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
